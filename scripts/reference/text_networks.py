"""Writes test/nn/fixtures/pytorch.json: what PyTorch makes of MiniLM, a padded BiLSTM and AdamW.

Needs `pip install torch transformers`.
"""

import json
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

TEXTS = [
    "Hi.",
    "So, let's move on: what did Dr. Müller's 3.5% R&D budget buy?",
    "Die Bienen tanzen, um einander den Weg zu zeigen. 蜜蜂跳舞。",
]


def listed(tensor):
    return [round(value, 6) for value in tensor.flatten().tolist()]


def minilm():
    name = "sentence-transformers/all-MiniLM-L6-v2"
    tokenizer = AutoTokenizer.from_pretrained(name)
    batch = tokenizer(TEXTS, padding=True, return_tensors="pt")
    states = AutoModel.from_pretrained(name).eval()(**batch).last_hidden_state
    vectors = torch.nn.functional.normalize((states * batch.attention_mask[..., None]).sum(1))
    return {"texts": TEXTS, "ids": tokenizer(TEXTS).input_ids, "vectors": listed(vectors)}


def bilstm():
    lstm = torch.nn.LSTM(3, 2, bidirectional=True)
    x = torch.randn(4, 2, 3)
    packed = torch.nn.utils.rnn.pack_padded_sequence(x, [4, 2])
    output = torch.nn.utils.rnn.pad_packed_sequence(lstm(packed)[0])[0]
    weights = {}
    for direction, suffix in [("forward", "_l0"), ("backward", "_l0_reverse")]:
        get = lambda name: getattr(lstm, name + suffix)
        weights[f"{direction}.input.weight"] = get("weight_ih")
        weights[f"{direction}.input.bias"] = get("bias_ih") + get("bias_hh")
        weights[f"{direction}.recurrent"] = get("weight_hh").T
    stored = {name: {"dims": list(value.shape), "data": listed(value)} for name, value in weights.items()}
    return {"weights": stored, "x": listed(x), "output": listed(output)}


def adamw():
    weight = torch.nn.Parameter(torch.tensor([3.0, -0.2, 0.05]))
    optimiser = torch.optim.AdamW([weight], lr=0.1)
    for _ in range(5):
        optimiser.zero_grad()
        (weight * weight).sum().backward()
        torch.nn.utils.clip_grad_norm_([weight], 1)
        optimiser.step()
    return listed(weight)


torch.manual_seed(1)
path = Path(__file__).parents[2] / "test/nn/fixtures/pytorch.json"
path.write_text(json.dumps({"minilm": minilm(), "bilstm": bilstm(), "adamw": adamw()}) + "\n")
