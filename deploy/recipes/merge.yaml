# Folds the adapter of lora.yaml into its model, which gives a folder that SGLang and Quark load.

model_name_or_path: Qwen/Qwen3-4B-Instruct-2507
template: qwen3_nothink
adapter_name_or_path: models/adapter

export_dir: models/tuned
export_device: cpu
