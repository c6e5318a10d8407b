"""Writes test/papers/encoders/fixtures/roberta.safetensors: a tiny random RoBERTa, and what Transformers pools from it.

Needs `pip install torch transformers`.
"""

import json
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import RobertaConfig, RobertaModel

torch.manual_seed(1)
sizes = {"vocab_size": 12, "hidden_size": 8, "intermediate_size": 12, "max_position_embeddings": 10, "type_vocab_size": 1}
config = RobertaConfig(num_hidden_layers=2, num_attention_heads=2, initializer_range=0.5, layer_norm_eps=1e-5, **sizes)
model = RobertaModel(config, add_pooling_layer=False).eval()
ids = torch.tensor([[0, 5, 7, 9, 4, 2], [0, 11, 3, 2, 1, 1]])
present = (ids != config.pad_token_id).float()
with torch.no_grad():
    states = model(ids, attention_mask=present).last_hidden_state
    means = (states * present[..., None]).sum(1) / present.sum(1, keepdim=True)

weights = {f"roberta.{name}": tensor for name, tensor in model.state_dict().items()}
metadata = {"config": config.to_json_string(), "ids": json.dumps(ids.flatten().tolist())}
save_file({**weights, "means": means}, Path(__file__).parents[2] / "test/papers/encoders/fixtures/roberta.safetensors", metadata)
