"""Downloads a SmolLM2 model and writes it as GGUF. llama.cpp's own converter would need all of PyTorch."""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from gguf.utility import SafetensorsLocal
from huggingface_hub import snapshot_download

repository, target = sys.argv[1:]
source = Path(snapshot_download(repository, allow_patterns=["*.json", "model.safetensors"]))
config = json.loads((source / "config.json").read_text())
tokenizer = json.loads((source / "tokenizer.json").read_text())
heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]

writer = gguf.GGUFWriter(target, "llama")
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads)
writer.add_head_count_kv(kv_heads)
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])

vocabulary = tokenizer["model"]["vocab"]
special = {token["content"] for token in tokenizer["added_tokens"]}
tokens = sorted(vocabulary, key=vocabulary.get)
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer)


def interleave(weights, head_count):
    """Transformers keeps the two halves of each rotary pair apart, and llama.cpp side by side."""
    return weights.reshape(head_count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
with SafetensorsLocal(source / "model.safetensors") as tensors:
    for name, tensor in tensors.items():
        weights = gguf.dequantize(tensor.mmap_bytes(), gguf.GGMLQuantizationType.BF16).reshape(tensor.shape)
        if "q_proj" in name:
            weights = interleave(weights, heads)
        if "k_proj" in name:
            weights = interleave(weights, kv_heads)
        precision = np.float32 if weights.ndim == 1 else np.float16
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), weights.astype(precision))

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
