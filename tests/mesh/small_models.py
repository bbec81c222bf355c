"""Real small models as GGUF files, made once from their makers' safetensors and kept in MISA_CACHE.

llama.cpp's own converter needs PyTorch and is in no package, and these two layouts need little.
`python small_models.py REPOSITORY` prints the path of any SmolLM2 or BERT model's file.
"""

import json
import os
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download

CHAT = "HuggingFaceTB/SmolLM2-135M-Instruct"
EMBEDDING = "sentence-transformers/all-MiniLM-L6-v2"

USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
CACHE = Path(os.environ.get("MISA_CACHE", USER_CACHE / "misa")) / "test-models"
FILES = ["config.json", "tokenizer*.json", "special_tokens_map.json", "model.safetensors"]


def read_tensors(path):
    """Yields each name with its values as float32."""
    data = np.memmap(path, mode="r")
    start = 8 + int(data[:8].view("<u8")[0])
    for name, entry in json.loads(bytes(data[8:start])).items():
        if name == "__metadata__" or entry["dtype"] not in ("F32", "BF16"):
            continue
        raw = data[start + entry["data_offsets"][0] : start + entry["data_offsets"][1]]
        if entry["dtype"] == "BF16":
            raw = raw.view("<u2").astype("<u4") << 16
        yield name, raw.view("<f4").reshape(entry["shape"])


def add_vocabulary(writer, source, spell):
    tokenizer = json.loads((source / "tokenizer.json").read_text())
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_token_list([token if token in special else spell(token) for token in tokens])
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    gguf.SpecialVocab(source, load_merges=tokenizer["model"]["type"] == "BPE").add_to_gguf(writer)


def describe_llama(writer, source, config):
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    add_vocabulary(writer, source, str)


def describe_bert(writer, source, config):
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_tokenizer_model("bert")
    # WordPiece marks the pieces that go on with a word, and llama.cpp those that begin one.
    add_vocabulary(writer, source, lambda token: token[2:] if token[:2] == "##" else f"▁{token}")


def interleave_halves(weights, head_count):
    """Transformers rotates the two halves of a head, and llama.cpp its neighbouring pairs."""
    halves = weights.reshape(head_count, 2, -1, weights.shape[1])
    return halves.swapaxes(1, 2).reshape(weights.shape)


def convert(source, target):
    config = json.loads((source / "config.json").read_text())
    kind, layer_count = config["model_type"], config["num_hidden_layers"]
    writer = gguf.GGUFWriter(target, kind)
    writer.add_block_count(layer_count)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    {"llama": describe_llama, "bert": describe_bert}[kind](writer, source, config)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[kind.upper()], layer_count)
    for name, values in read_tensors(source / "model.safetensors"):
        if name.startswith("pooler."):
            continue
        if name.endswith("q_proj.weight"):
            values = interleave_halves(values, config["num_attention_heads"])
        if name.endswith("k_proj.weight"):
            values = interleave_halves(values, config["num_key_value_heads"])
        precision = gguf.GGMLQuantizationType.F32
        if kind == "llama" and values.ndim == 2:
            precision = gguf.GGMLQuantizationType.Q8_0
        name = names.get_name(name, try_suffixes=(".weight", ".bias"))
        writer.add_tensor(name, gguf.quantize(values, precision), raw_dtype=precision)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def gguf_file(repository):
    """Raises OSError if the model is not here yet and the hub cannot be reached."""
    target = CACHE / f"{repository.split('/')[1]}.gguf"
    if not target.exists():
        source = Path(snapshot_download(repository, allow_patterns=FILES))
        CACHE.mkdir(parents=True, exist_ok=True)
        partial = target.with_suffix(f".{os.getpid()}")
        convert(source, partial)
        partial.rename(target)
    return target


if __name__ == "__main__":
    print(gguf_file(sys.argv[1]))
