"""Prints faster-whisper's transcript of a file: MODEL_FOLDER AUDIO THREADS fastest|defaults"""

import sys

from faster_whisper import BatchedInferencePipeline, WhisperModel

folder, audio, threads, setup = sys.argv[1:]
if setup == "fastest":
    model = WhisperModel(folder, device="cpu", compute_type="int8", cpu_threads=int(threads))
    segments, _ = BatchedInferencePipeline(model).transcribe(audio, beam_size=1, temperature=0, batch_size=8)
else:
    segments, _ = WhisperModel(folder, device="cpu", cpu_threads=int(threads)).transcribe(audio)
for segment in segments:
    print(segment.text)
