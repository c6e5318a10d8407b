"""Converts a Whisper model for CTranslate2 with its own loader, and without PyTorch: SOURCE TARGET TYPE"""

import json
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

from ctranslate2.converters.transformers import WhisperLoader
from safetensors.numpy import load_file
from tokenizers import Tokenizer

source, target, quantization = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]


def module(tensors):
    """The tree of modules that PyTorch would make of these names."""
    if "" in tensors:
        return tensors[""]
    groups = {}
    for name, tensor in tensors.items():
        head, _, rest = name.partition(".")
        groups.setdefault(head, {})[rest] = tensor
    if "0" in groups:
        return [module(groups[str(index)]) for index in range(len(groups))]
    return SimpleNamespace(**{head: module(group) for head, group in groups.items()})


def settings(name):
    return SimpleNamespace(**json.loads((source / name).read_text()))


class Loader(WhisperLoader):
    def set_linear(self, spec, module):
        spec.weight = module.weight
        if hasattr(module, "bias"):
            spec.bias = module.bias


model = module(load_file(source / "model.safetensors"))
model.config, model.generation_config = settings("config.json"), settings("generation_config.json")
model.proj_out = model.model.decoder.embed_tokens
vocabulary = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()

loader = Loader()
spec = loader.get_model_spec(model)
loader.set_config(spec.config, model, None)
loader.set_vocabulary(spec, loader.get_vocabulary(model, SimpleNamespace(get_vocab=lambda: vocabulary)))
spec.validate()
spec.optimize(quantization=quantization)
target.mkdir(exist_ok=True)
spec.save(str(target))
shutil.copy(source / "tokenizer.json", target)
