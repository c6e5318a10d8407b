"""Writes test/titles/fixtures/t5.safetensors: a tiny random T5 v1.1, and the logits and loss that Transformers gives.

Needs `pip install torch transformers`.
"""

import json
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import T5Config, T5ForConditionalGeneration

torch.manual_seed(1)
sizes = {"vocab_size": 12, "d_model": 8, "d_kv": 3, "d_ff": 10, "num_layers": 2, "num_heads": 2}
config = T5Config(feed_forward_proj="gated-gelu", tie_word_embeddings=False, decoder_start_token_id=0, **sizes)
model = T5ForConditionalGeneration(config).eval()
model.lm_head.weight = torch.nn.Parameter(model.lm_head.weight.clone())
# The first prompt is longer than the farthest relative position.
prompts = [torch.randint(2, 12, (length,)).tolist() for length in (140, 5)]
titles = [torch.randint(2, 12, (length,)).tolist() for length in (3, 20)]


def pad(rows, padding):
    return torch.nn.utils.rnn.pad_sequence([torch.tensor([*row, 1]) for row in rows], True, padding)


with torch.no_grad():
    for parameter in model.parameters():
        parameter.normal_(0, 0.6)
    ids, labels = pad(prompts, 0), pad(titles, -100)
    logits = model(ids, attention_mask=ids != 0, labels=labels).logits
    loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), label_smoothing=0.1)

weights = {name: tensor.clone() for name, tensor in model.state_dict().items() if "embed_tokens" not in name}
examples = [{"prompt": prompt, "title": title} for prompt, title in zip(prompts, titles)]
metadata = {"config": config.to_json_string(), "examples": json.dumps(examples)}
save_file({**weights, "logits": logits, "loss": loss}, Path(__file__).parents[2] / "test/titles/fixtures/t5.safetensors", metadata)
