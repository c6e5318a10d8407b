"""Ghinassi et al.'s `rob` in float32, by Transformers: roberta.py SENTENCES.json OUTPUT.safetensors"""

import json
import sys

import torch
from safetensors.torch import save_file
from transformers import AutoModel, AutoTokenizer

NAME, BATCH = "FacebookAI/roberta-base", 16

torch.set_num_threads(1)
torch.set_grad_enabled(False)
tokeniser, model = AutoTokenizer.from_pretrained(NAME), AutoModel.from_pretrained(NAME)
with open(sys.argv[1], encoding="utf-8") as file:
    sentences = json.load(file)

vectors = torch.zeros(len(sentences), model.config.hidden_size)
for places in torch.tensor([len(ids) for ids in tokeniser(sentences).input_ids]).argsort().split(BATCH):
    tokens = tokeniser([sentences[place] for place in places], padding=True, truncation=True, return_tensors="pt")
    present = tokens.attention_mask.unsqueeze(-1)
    vectors[places] = (model(**tokens).last_hidden_state * present).sum(1) / present.sum(1)
save_file({"vectors": vectors}, sys.argv[2])
