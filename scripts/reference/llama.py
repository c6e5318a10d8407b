"""Writes test/titles/fixtures/llama.safetensors: a tiny random Llama, and what Transformers predicts with it.

Needs `pip install torch transformers`.
"""

import json
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import LlamaConfig, LlamaForCausalLM

torch.manual_seed(1)
sizes = {"vocab_size": 16, "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 4, "num_key_value_heads": 2}
sizes |= {"rms_norm_eps": 1e-5, "rope_theta": 100.0}
model = LlamaForCausalLM(LlamaConfig(intermediate_size=24, tie_word_embeddings=True, **sizes)).eval()
prompts = [torch.randint(2, 16, (length,)).tolist() for length in (40, 5)]
cue = [3, 4]
# The first two replies share their opening, and 1 ends each.
replies = [[5, 6, 7, 1], [5, 6, 9, 2, 1], [8, 1]]


def log_probabilities(prompt, reply):
    logits = model(torch.tensor([prompt + cue + reply[:-1]])).logits[0, -len(reply) :]
    return logits.log_softmax(-1)[range(len(reply)), reply].tolist()


with torch.no_grad():
    for parameter in model.parameters():
        parameter.normal_(0, 0.3)
    # Large enough that adapters can make the model sure of a token.
    model.model.norm.weight.normal_(4, 0.5)
    expected = [[log_probabilities(prompt, reply) for reply in replies] for prompt in prompts]

weights = {name: tensor.clone() for name, tensor in model.state_dict().items() if name != "lm_head.weight"}
example = {"prompts": prompts, "cue": cue, "replies": replies, "logProbabilities": expected}
metadata = {"config": json.dumps(sizes), "example": json.dumps(example)}
save_file(weights, Path(__file__).parents[2] / "test/titles/fixtures/llama.safetensors", metadata)
