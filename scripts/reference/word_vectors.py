"""Prints a spaCy model's English word vectors in fastText's text format, common words first.

Usage: python word_vectors.py MODEL_FOLDER > vectors.txt
Needs `pip install spacy wordfreq`, and a model such as conda-forge's spacy-model-en_core_web_md.
"""

import sys
from pathlib import Path

from spacy.vocab import Vocab
from wordfreq import top_n_list

vocab = Vocab().from_disk(Path(sys.argv[1]) / "vocab")
words = [word for word in top_n_list("en", 50_000) if vocab.has_vector(word)]
print(len(words), vocab.vectors_length)
for word in words:
    print(word, " ".join(f"{value:.4g}" for value in vocab.get_vector(word).tolist()))
