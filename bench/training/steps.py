"""PyTorch's side of bench/training.ts: steps.py THREADS WARM_UP STEPS NETWORK SIZES..."""

import json
import sys
import time
from statistics import median

import torch
from torch import nn
from torch.nn import functional


def bilstm(length, batch, width):
    lstm = nn.LSTM(width, 256, num_layers=2, bidirectional=True, dropout=0.2)
    head = nn.Sequential(nn.Dropout(0.2), nn.Linear(512, 1))
    features, targets = torch.rand(length, batch, width), (torch.rand(length, batch, 1) < 0.03).float()

    def loss():
        logits = head(lstm(((features - 0.5) / 0.3).clamp(-5, 5))[0]) - 4
        entropy = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
        return ((0.1 + 0.8 * targets) * (1 - torch.exp(-entropy)) ** 2 * entropy).mean()

    return nn.ModuleList([lstm, head]), loss


def cnn(clips, bands, frames, classes):
    layers, inputs = [], 1
    for channels, tile in zip([8, 16, 32, 32, 64], [2, 2, 2, 2, (2, 5)]):
        layers += [nn.Conv2d(inputs, channels, 3, padding=1), nn.MaxPool2d(tile), nn.ReLU()]
        inputs = channels
    head = [nn.Dropout(0.25), nn.Linear(256, 64), nn.ReLU(), nn.Linear(64, 30), nn.Tanh(), nn.Linear(30, classes)]
    network = nn.Sequential(*layers, nn.Flatten(), *head)
    power, targets = torch.rand(clips, 1, bands, frames), torch.arange(clips) % classes

    def loss():
        levels = 10 * power.clamp(min=1e-10).log10()
        levels = torch.maximum(levels, levels.amax((2, 3), keepdim=True) - 80)
        return functional.cross_entropy(network((levels + 30) / 25), targets)

    return network, loss


threads, warm_up, steps = map(int, sys.argv[1:4])
torch.set_num_threads(threads)
network, loss = {"bilstm": bilstm, "cnn": cnn}[sys.argv[4]](*map(int, sys.argv[5:]))
optimiser = torch.optim.AdamW(network.parameters(), 1e-3)
times = []
for _ in range(warm_up + steps):
    start, cpu_start = time.perf_counter(), time.process_time()
    optimiser.zero_grad()
    loss().backward()
    nn.utils.clip_grad_norm_(network.parameters(), 1)
    optimiser.step()
    times.append((time.perf_counter() - start, time.process_time() - cpu_start))
print(json.dumps(dict(zip(["seconds", "cpuSeconds"], map(median, zip(*times[warm_up:]))))))
