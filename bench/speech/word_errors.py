"""Prints word error rates as JSON: TRANSCRIPT REFERENCE...

The transcript covers all the references, in order, and each gets its own rate. Both sides first go
through Whisper's English normaliser, so that "$2 million" equals "two million dollars".
"""

import json
import sys
from pathlib import Path

import jiwer
from transformers.models.whisper.english_normalizer import EnglishTextNormalizer

normalise = EnglishTextNormalizer({})
heard, *parts = (normalise(Path(path).read_text().replace("’", "'")).split() for path in sys.argv[1:])
owners = [index for index, part in enumerate(parts) for _ in part] + [len(parts) - 1]
errors = [0] * len(parts)
for chunk in jiwer.process_words(" ".join(sum(parts, [])), " ".join(heard)).alignments[0]:
    if chunk.type == "insert":
        errors[owners[chunk.ref_start_idx]] += chunk.hyp_end_idx - chunk.hyp_start_idx
    elif chunk.type != "equal":
        for owner in owners[chunk.ref_start_idx : chunk.ref_end_idx]:
            errors[owner] += 1
print(json.dumps([count / len(part) for count, part in zip(errors, parts)]))
