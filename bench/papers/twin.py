"""Each paper's segmenter and training loop in plain PyTorch, for bench/papers.ts: twin.py JOB.safetensors...

A job holds each episode's features, and a 1 wherever a segment starts. Prints the same for the test episodes, as
probabilities. Segue's departures from the papers are off unless the job names them.
"""

import copy
import json
import math
import random
import sys

import torch
from safetensors import safe_open
from torch import nn
from torch.nn import functional

CROP = 256


def focal_loss(logits, targets, alpha=0.9, gamma=2):
    entropy = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
    return ((alpha * targets + (1 - alpha) * (1 - targets)) * (1 - torch.exp(-entropy)) ** gamma * entropy).mean()


PAPERS = {
    "ghinassi": dict(layers=2, units=256, dropout=0.2, rate=1e-3, batch=10, loss=focal_loss, marks_ends=True),
    # The paper gives no sizes, so these are where Segue's search starts.
    "berlage": dict(
        layers=1, units=32, dropout=0.3, rate=1e-2, batch=1, loss=functional.binary_cross_entropy_with_logits, marks_ends=False
    ),
}


class Segmenter(nn.Module):
    def __init__(self, paper, widths, departures, training_features):
        super().__init__()
        self.paper, self.widths, self.departures = paper, widths, departures
        self.mean, self.deviation = training_features.mean(0), training_features.std(0, correction=0).clamp(min=0.01)
        squeezed = [min(width, 32) if "squeezed" in departures else width for width in widths]
        self.squeezers = nn.ModuleList(nn.Linear(*sizes) if sizes[0] > sizes[1] else None for sizes in zip(widths, squeezed))
        inputs = [sum(squeezed)] + [2 * paper["units"]] * (paper["layers"] - 1)
        self.layers = nn.ModuleList(nn.LSTM(width, paper["units"], bidirectional=True) for width in inputs)
        self.logit = nn.Linear(2 * paper["units"], 1)
        if "scaled start" in departures:
            self.scale_start()

    def scale_start(self):
        """PyTorch scales an LSTM's first input weights by its units, and Segue by its inputs, with no biases."""
        for name, values in self.named_parameters():
            if "weight_ih" in name:
                nn.init.uniform_(values, -values.shape[1] ** -0.5, values.shape[1] ** -0.5)
            elif "bias" in name:
                # PyTorch has two biases where one would do.
                nn.init.zeros_(values).requires_grad_("bias_hh" not in name)

    def drop(self, values, rate):
        return functional.dropout(values, rate, self.training)

    def forward(self, values):
        """[length, width] → the logit that a segment starts at each place but the first."""
        if "standardised" in self.departures:
            values = ((values - self.mean) / self.deviation).clamp(-5, 5)
        parts = zip(self.squeezers, values.split(self.widths, 1))
        values = torch.cat([torch.tanh(squeeze(self.drop(part / 2, 0.5))) if squeeze else part for squeeze, part in parts], 1)
        for layer in self.layers:
            values = self.drop(layer(values)[0], self.paper["dropout"])
        logits = self.logit(values)[:, 0] - (4 if "prior" in self.departures else 0)
        return logits[:-1] if self.paper["marks_ends"] else logits[1:]

    def loss(self, episodes):
        logits = torch.cat([self(features) for features, _ in episodes])
        return self.paper["loss"](logits, torch.cat([starts[1:] for _, starts in episodes]))


def joined_anew(episodes):
    stories = [story for features, starts in episodes for story in features.tensor_split(starts.nonzero()[:, 0])]
    random.shuffle(stories)
    shows = [stories[first :: len(episodes)] for first in range(len(episodes))]
    return [(torch.cat(show), torch.cat([(torch.arange(len(story)) == 0).float() for story in show])) for show in shows]


def cropped(episodes):
    """About as many stretches of each episode as would cover it."""

    def crop(features, starts):
        first = random.randint(0, max(0, len(starts) - CROP))
        return features[first : first + CROP], starts[first : first + CROP]

    return [crop(*episode) for episode in episodes for _ in range(max(1, round(len(episode[1]) / CROP)))]


def drawn(episodes, size):
    """Full batches of stretches, with replacement. Episodes with more segments, and their two ends, come up more often."""

    def crop(features, starts):
        spare = max(0, len(starts) - CROP)
        first = min(max(0, random.randrange(-CROP // 4, spare + CROP // 4)), spare)
        return features[first : first + CROP], starts[first : first + CROP]

    odds = [math.sqrt((starts.sum() + 1) * len(starts)) for _, starts in episodes]
    batches = math.ceil(sum(max(1, len(starts) / CROP) for _, starts in episodes) / size)
    return [crop(*episode) for episode in random.choices(episodes, odds, k=batches * size)]


def in_stretches(episodes):
    cut = lambda values: values.tensor_split(math.ceil(len(values) / CROP))
    return [crop for features, starts in episodes for crop in zip(cut(features), cut(starts))]


def step(network, optimiser, batch):
    network.train()
    optimiser.zero_grad()
    network.loss(batch).backward()
    if "clipped" in network.departures:
        nn.utils.clip_grad_norm_(network.parameters(), 1)
    if "epsilon" in network.departures:
        # Segue adds Adam's epsilon before it corrects the bias, as in section 2 of Kingma and Ba.
        taken = int(optimiser.state[network.logit.weight].get("step", 0))
        optimiser.param_groups[0]["eps"] = 1e-8 / (1 - 0.999 ** (taken + 1)) ** 0.5
    optimiser.step()


def train(network, optimiser, training, validation, job):
    """Keeps the weights of the epoch with the lowest validation loss."""
    losses, crops = [], "crops" in network.departures
    size = job["cropsInBatch"] if crops else network.paper["batch"]
    validation = in_stretches(validation) if "drawn" in network.departures else validation
    for epoch in range(job["epochs"]):
        episodes = joined_anew(training) if job["rejoin"] else list(training)
        if crops:
            episodes = drawn(episodes, size) if "drawn" in network.departures else cropped(episodes)
        random.shuffle(episodes)
        for first in range(0, len(episodes), size):
            step(network, optimiser, episodes[first : first + size])
        with torch.no_grad():
            losses.append(network.eval().loss(validation).item())
        if losses[-1] == min(losses):
            best_epoch, best = epoch, copy.deepcopy(network.state_dict())
        if epoch - best_epoch >= job["patience"]:
            break
    network.load_state_dict(best)
    return losses


def start_as_segue_does(network, file, encoders):
    """Takes Segue's first weights. Dropout keeps every unit, as it does on Segue's side."""
    weight = lambda name: file.get_tensor(f"segmenter.{name}")
    state = {f"logit.{kind}": weight(f"logit.{kind}") for kind in ("weight", "bias")}
    # Segue's network always takes 4 from its logit.
    state["logit.bias"] -= 0 if "prior" in network.departures else 4
    for index, squeezer in enumerate(network.squeezers):
        for kind in ("weight", "bias") if squeezer else ():
            state[f"squeezers.{index}.{kind}"] = weight(f"input.{encoders[index]}.bottleneck.{kind}")
    for index in range(len(network.layers)):
        for direction, suffix in (("forward", "l0"), ("backward", "l0_reverse")):
            source = f"lstm.all.{index}.{direction}"
            state[f"layers.{index}.weight_ih_{suffix}"] = weight(f"{source}.input.weight")
            state[f"layers.{index}.bias_ih_{suffix}"] = weight(f"{source}.input.bias")
            state[f"layers.{index}.weight_hh_{suffix}"] = weight(f"{source}.recurrent").T
    network.load_state_dict(network.state_dict() | state)
    network.drop = lambda values, rate: values / (1 - rate) if network.training else values


def run(path):
    file = safe_open(path, "pt")
    job = json.loads(file.metadata()["job"])
    random.seed(job["seed"])
    torch.manual_seed(job["seed"])

    def episode(name):
        features = [file.get_tensor(f"{name}/{encoder}") for encoder in job["encoders"]]
        return torch.cat(features, 1), file.get_tensor(f"{name}/starts")

    training, validation, test = (
        [episode(f"{part}/{index}") for index in range(job[part])] for part in ("training", "validation", "test")
    )
    paper = PAPERS[job["paper"]]
    network = Segmenter(paper, job["widths"], job["departures"], torch.cat([features for features, _ in training]))
    optimiser = torch.optim.Adam(network.parameters(), paper["rate"])
    losses = []
    if "lockstep" in job:
        start_as_segue_does(network, file, job["encoders"])
        for _ in range(job["lockstep"]):
            step(network, optimiser, training)
    else:
        losses = train(network, optimiser, training, validation, job)
    with torch.no_grad():
        scores = [[0, *torch.sigmoid(network.eval()(features)).tolist()] for features, _ in test]
    return {"scores": scores, "losses": losses}


torch.set_num_threads(1)
torch.set_flush_denormal(True)
print(json.dumps([run(path) for path in sys.argv[1:]]))
