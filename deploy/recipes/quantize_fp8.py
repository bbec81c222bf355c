"""Quantises a model's weights and activations to FP8 with AMD Quark, for SGLang or vLLM.

The scales are calibrated on the cards that `misa story export-training` wrote, so they fit the
prompts that the model will see. The output is OCP FP8, which SGLang converts for an MI300X.
"""

import argparse
import json
from pathlib import Path

import torch
from quark.torch import LLMTemplate, ModelQuantizer, export_safetensors
from transformers import AutoModelForCausalLM, AutoTokenizer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a folder of safetensors, or a hub's name")
    parser.add_argument("training", type=Path, help="the folder of `misa story export-training`")
    parser.add_argument("output", type=Path)
    parser.add_argument("--examples", type=int, default=128, help="how many calibrate, at most")
    flags = parser.parse_args()

    data = flags.training / "misa_stories.jsonl"
    lines = data.read_text("utf-8").split("\n") if data.is_file() else []
    examples = [json.loads(line)["messages"] for line in lines if line][: flags.examples]
    if not examples:
        parser.error(f"{data} holds no cards. Publish some, and export them again.")

    tokenizer = AutoTokenizer.from_pretrained(flags.model)
    model = AutoModelForCausalLM.from_pretrained(
        flags.model, dtype="auto", device_map="auto"
    ).eval()
    texts = tokenizer.apply_chat_template(examples, tokenize=False)
    tokens = tokenizer(texts, add_special_tokens=False)["input_ids"]
    batches = torch.utils.data.DataLoader(
        [torch.tensor(ids, device=model.device) for ids in tokens]
    )

    quantizer = ModelQuantizer(LLMTemplate.get(model.config.model_type).get_config("fp8"))
    with torch.no_grad():
        model = quantizer.freeze(quantizer.quantize_model(model, batches))
        export_safetensors(model, flags.output)
    tokenizer.save_pretrained(flags.output)


if __name__ == "__main__":
    main()
