"""Writes models/silero-vad.safetensors, unchanged, from Silero's 16 kHz export for many frames: ONNX_FILE

Needs `pip install onnx safetensors`.
"""

import sys
from pathlib import Path

import onnx
from safetensors.numpy import save_file

graph = onnx.load(sys.argv[1]).graph
lstm = next(node for node in graph.node if node.op_type == "LSTM")
names = dict(zip(lstm.input[1:4], ["lstm.input", "lstm.recurrent", "lstm.bias"]))
names["stft.forward_basis_buffer"] = "stft.weight"
weights = {names.get(item.name, item.name): onnx.numpy_helper.to_array(item) for item in graph.initializer}
save_file(weights, Path(__file__).parents[2] / "models/silero-vad.safetensors")
