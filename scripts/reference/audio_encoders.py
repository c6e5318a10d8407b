"""Writes test/papers/encoders/fixtures: what SpeechBrain and torchopenl3 compute for one second of a made-up sound.

The weights are random, and the networks narrow, so that the files stay small. `audio_encoders.py FOLDER` writes
the same at the released networks' full size; SEGUE_AUDIO_FIXTURES=FOLDER points the tests there.
Needs `pip install speechbrain torchopenl3`.
"""

import gzip
import io
import json
import sys
from pathlib import Path

import torch
from speechbrain.lobes.features import Fbank
from speechbrain.lobes.models.Xvector import Xvector
from speechbrain.processing.features import InputNormalization
from torchopenl3.models import PytorchOpenl3

FULL = len(sys.argv) > 1
FOLDER = Path(sys.argv[1]) if FULL else Path(__file__).parents[2] / "test/papers/encoders/fixtures"
NORMS = (torch.nn.BatchNorm1d, torch.nn.BatchNorm2d)


def sound(rate):
    """A swelling chirp over a hum and a hiss, after a tenth of a second of silence."""
    time = torch.arange(rate, dtype=torch.float64) / rate
    wave = 0.5 * time * torch.sin(0.45 * torch.pi * rate * time**2) + 0.1 * torch.sin(1400 * time)
    hiss = 0.003 * torch.sin(torch.arange(rate, dtype=torch.float64) ** 2)
    return ((wave + hiss) * (time >= 0.1)).float()


def settle(network, batch):
    """Gives the batch norms real statistics and random gains, so that every layer shows in the result."""
    for layer in network.modules():
        if isinstance(layer, NORMS):
            layer.momentum = 1
            layer.weight.uniform_(0.5, 1.5)
            layer.bias.uniform_(-0.5, 0.5)
    network.train()(batch)
    return network.eval()


def save(name, weights, zipped, spectrogram, embedding):
    file = io.BytesIO()
    torch.save(weights, file, _use_new_zipfile_serialization=zipped)
    (FOLDER / f"{name}.pt.gz").write_bytes(gzip.compress(file.getvalue(), mtime=0))
    rounded = lambda values: [round(value, 5) for value in values.tolist()]
    expected = {"everyFortieth": rounded(spectrogram.flatten()[::40]), "embedding": rounded(embedding.flatten())}
    (FOLDER / f"{name}.json").write_text(json.dumps(expected) + "\n")


def xvec():
    normalise = InputNormalization(norm_type="sentence", std_norm=False)
    features = normalise(Fbank(n_mels=24)(sound(16000)[None]), torch.ones(1))
    sizes = {} if FULL else {"tdnn_channels": [8, 8, 8, 8, 12], "lin_neurons": 6}
    network = settle(Xvector(in_channels=24, **sizes), features)
    save("xvec", network.state_dict(), True, features[0].T, network(features))


def openl3():
    network = PytorchOpenl3("env", "mel128", 512)
    if not FULL:
        for name, layer in list(network.named_children()):
            if isinstance(layer, torch.nn.Conv2d):
                setattr(network, name, torch.nn.Conv2d(min(layer.in_channels, 4), 4, 3))
            elif isinstance(layer, NORMS):
                setattr(network, name, torch.nn.BatchNorm2d(min(layer.num_features, 4), eps=layer.eps))
    # Weights that came from Keras were transposed, and may be stored that way.
    network.conv2d_2.weight.data = network.conv2d_2.weight.data.permute(3, 2, 0, 1).contiguous().permute(2, 3, 1, 0)
    samples = sound(48000)[None, None]
    weights = settle(network, samples).state_dict()
    if not FULL:
        del weights["speclayer.dft_real_kernels"], weights["speclayer.dft_imag_kernels"]
    save("openl3", weights, False, network.speclayer(samples), network(samples))


torch.manual_seed(1)
FOLDER.mkdir(parents=True, exist_ok=True)
with torch.no_grad():
    xvec()
    openl3()
