"""Prints a transcript's word error rate: REFERENCE TRANSCRIPT

Both first go through Whisper's English normaliser, so that "$2 million" equals "two million dollars".
"""

import sys
from pathlib import Path

import jiwer
from transformers.models.whisper.english_normalizer import EnglishTextNormalizer

normalise = EnglishTextNormalizer({})
print(jiwer.wer(*(normalise(Path(path).read_text().replace("’", "'")) for path in sys.argv[1:])))
