"""Writes test/papers/fixtures/sbbc: made-up episodes in the layout of the released RadioNewsSBBC data.

Each encoder's first column, and the pause, is raised on a sentence that ends a segment. Needs NumPy.
"""

import json
import os
import pickle
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2] / "test/papers/fixtures"
DATA = ROOT / "sbbc/RadioNewsSentence"
FOLDERS = {"radio_news_roberta": "f4", "radio_news_topseg": "f4", "x-vectors": "f4", "openl3/_mean_std": "f8"}

random = np.random.default_rng(1)
labels, timings = {}, {}
for name in (f"episode{number}" for number in range(5)):
    ends = np.concatenate([[0] * length + [1] for length in random.integers(3, 9, size=5)])
    # NumPy's own scalars in some lists, and Python's numbers in others.
    labels[name] = list(ends) if name.endswith("1") else ends.tolist()
    timings[name] = [[random.uniform(2, 9), np.float64(0.3 + end + random.uniform(0, 0.2))] for end in ends]
    for folder, kind in FOLDERS.items():
        features = random.normal(size=(len(ends), 2)) + np.outer(ends, [12, 0])
        (DATA / folder).mkdir(parents=True, exist_ok=True)
        # The authors' loader allows for a spare axis.
        np.save(DATA / folder / f"{name}.npy", features.astype(kind)[:, None] if folder == "x-vectors" else features.astype(kind))

files = [f"{name}.npy" for name in labels]
(DATA / "labs_dict.pkl").write_bytes(pickle.dumps(labels, protocol=3))
(DATA.parent / "nltk_sents_timings.pkl").write_bytes(pickle.dumps(timings, protocol=4))
(DATA.parent / "RadioNews_split.json").write_text(json.dumps({"train": files[:3], "validation": files[3:4], "test": files[4:]}))


class Call:
    """Python's own reader would call a function to load this."""

    def __reduce__(self):
        return os.getcwd, ()


(ROOT / "call.pkl").write_bytes(pickle.dumps({"episode0": Call()}))
