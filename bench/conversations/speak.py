"""speak.py JOB: speaks the job's lines with Piper into one WAV file, and prints where each starts and ends."""

import json
import os
import sys
import wave

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy
import onnxruntime
from piper import PiperConfig, PiperVoice

RATE = 22050
AUDIBLE = 0.01


def load(model):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    with open(f"{model}.json", encoding="utf-8") as file:
        config = PiperConfig.from_dict(json.load(file))
    return PiperVoice(session=onnxruntime.InferenceSession(model, options), config=config)


with open(sys.argv[1], encoding="utf-8") as file:
    job = json.load(file)
voices = [load(model) for model in job["voices"]]
spans = []
with wave.open(job["output"], "wb") as output:
    output.setparams((1, 2, RATE, 0, "NONE", ""))
    for line in job["lines"]:
        chunks = [chunk.audio_float_array for chunk in voices[line["voice"]].synthesize(line["text"])]
        samples = numpy.concatenate([numpy.zeros(1), *chunks])
        audible = numpy.flatnonzero(abs(samples) > AUDIBLE)
        samples = samples[audible[0] : audible[-1] + 1] if len(audible) else samples
        start = output.tell()
        output.writeframes((samples * 26000).astype("<i2").tobytes())
        spans.append({"start": start / RATE, "end": output.tell() / RATE})
print(json.dumps(spans))
