"""Prints faster-whisper's transcript of a file: MODEL_FOLDER AUDIO THREADS fastest|defaults|reference"""

import sys

from faster_whisper import BatchedInferencePipeline, WhisperModel

folder, audio, threads, setup = sys.argv[1:]
model = WhisperModel(folder, device="cpu", compute_type="int8" if setup == "fastest" else "default", cpu_threads=int(threads))
if setup == "fastest":
    segments, _ = BatchedInferencePipeline(model).transcribe(audio, beam_size=1, temperature=0, batch_size=8)
elif setup == "reference":
    # Whisper's own timestamps cut the windows, so the reference shares its cuts with neither program.
    segments, _ = model.transcribe(audio, beam_size=1, temperature=0, condition_on_previous_text=False)
else:
    segments, _ = model.transcribe(audio)
for segment in segments:
    print(segment.text)
