"""Writes test/audio/fixtures/silero.json: Silero's own frame-by-frame model on the example's opening.

Needs ffmpeg and `pip install silero-vad onnxruntime`.
"""

import json
import subprocess
from pathlib import Path

import torch
from silero_vad import load_silero_vad

ROOT = Path(__file__).parents[2]
FRAME, FRAMES = 512, 400

command = ["ffmpeg", "-v", "error", "-i", ROOT / "examples/show.mp3", "-f", "f32le", "-ar", "16000", "-"]
samples = torch.frombuffer(bytearray(subprocess.check_output(command)), dtype=torch.float32)
model = load_silero_vad(onnx=True)
probabilities = [round(model(frame, 16000).item(), 4) for frame in samples[: FRAME * FRAMES].split(FRAME)]
(ROOT / "test/audio/fixtures/silero.json").write_text(json.dumps(probabilities) + "\n")
