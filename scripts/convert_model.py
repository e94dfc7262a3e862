"""Download SmolLM2-135M-Instruct and write it as GGUF. llama.cpp's own converter needs PyTorch."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import snapshot_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
NORMAL_TOKEN, CONTROL_TOKEN = 1, 3


def tensors(path: Path) -> Iterator[tuple[str, Any]]:
    """The file holds bfloat16, which is the upper half of a float32."""
    data = path.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    for name, entry in json.loads(data[8:start]).items():
        if name != "__metadata__":
            first, last = (start + offset for offset in entry["data_offsets"])
            widened = np.frombuffer(data[first:last], "<u2").astype("<u4") << 16
            yield name, widened.view("<f4").reshape(entry["shape"])


def describe(writer: Any, config: Any, tokenizer: Any, template: str) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    vocabulary = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(vocabulary)
    writer.add_token_types(
        [CONTROL_TOKEN if token in special else NORMAL_TOKEN for token in vocabulary]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(template)


def main(target: Path) -> None:
    wanted = ["config.json", "tokenizer*.json", "model.safetensors"]
    folder = Path(snapshot_download(MODEL, local_dir=target.with_suffix(""), allow_patterns=wanted))
    config, tokenizer, chat = (
        json.loads((folder / f"{name}.json").read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    writer = gguf.GGUFWriter(staged := target.with_suffix(".part"), "llama")
    describe(writer, config, tokenizer, chat["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, weights in tensors(folder / "model.safetensors"):
        if count := heads.get(name.split(".")[-2]):  # llama.cpp interleaves the rotary halves.
            weights = (
                weights.reshape(count, 2, -1, weights.shape[1])
                .swapaxes(1, 2)
                .reshape(weights.shape)
            )
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    staged.replace(target)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
