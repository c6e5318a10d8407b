"""Prints the median seconds that sentence-transformers takes to embed the lines of a file."""

import statistics
import sys
import timeit
from pathlib import Path

from sentence_transformers import SentenceTransformer

name, path = sys.argv[1:]
model = SentenceTransformer(name, device="cpu")
lines = Path(path).read_text(encoding="utf-8").splitlines()
print(statistics.median(timeit.repeat(lambda: model.encode(lines), number=1, repeat=3)))
