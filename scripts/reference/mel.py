"""Writes test/papers/encoders/fixtures/mel.json: librosa's spectrogram of a whole second and of a padded word.

Needs `pip install librosa`. The test makes the same samples.
"""

import json
from pathlib import Path

import librosa
import numpy as np

RATE, STRIDE = 44_100, 23

index = np.arange(RATE)
sweep = 0.4 * np.sin(2 * np.pi * (50 + 9000 * index / RATE) * index / RATE)
samples = (sweep + 0.02 * ((index * index) % 1009 / 1009 - 0.5)).astype(np.float32)

cases = []
for length in (RATE, 13_000):
    clip = librosa.util.fix_length(samples[:length], size=RATE)
    levels = librosa.power_to_db(librosa.feature.melspectrogram(y=clip, sr=RATE))
    every = [round(level, 3) for level in levels.flatten()[::STRIDE].tolist()]
    cases.append({"length": length, "shape": levels.shape, "stride": STRIDE, "levels": every})
(Path(__file__).parents[2] / "test/papers/encoders/fixtures/mel.json").write_text(json.dumps(cases) + "\n")
