"""Writes test/speech/fixtures/whisper-base.json: what PyTorch's Whisper makes of german.flac beside it.

The clip is two sentences spoken by eSpeak NG. Needs ffmpeg and `pip install torch transformers`.
"""

import json
import subprocess
from pathlib import Path

import torch
from transformers import WhisperFeatureExtractor, WhisperForConditionalGeneration

FIXTURES = Path(__file__).parents[2] / "test/speech/fixtures"
NAME = "openai/whisper-base"


def spread(tensor, count=150):
    """Values from all over a tensor, as the step between them and the list."""
    step = tensor.numel() // count + 1
    return {"step": step, "values": [round(value, 5) for value in tensor.flatten()[::step].tolist()]}


pcm = subprocess.check_output(["ffmpeg", "-v", "error", "-i", FIXTURES / "german.flac", "-f", "f32le", "-"])
samples = torch.frombuffer(bytearray(pcm), dtype=torch.float32).numpy()
mel = WhisperFeatureExtractor.from_pretrained(NAME)(samples, sampling_rate=16000, return_tensors="pt").input_features
model = WhisperForConditionalGeneration.from_pretrained(NAME).eval()
settings = model.generation_config

with torch.no_grad():
    states = model.model.encoder(mel).last_hidden_state
    text = model.generate(mel, language="de", task="transcribe")[0].tolist()
    text = [token for token in text if token < settings.eos_token_id]
    prompt = [
        settings.decoder_start_token_id,
        settings.lang_to_id["<|de|>"],
        settings.task_to_id["transcribe"],
        settings.no_timestamps_token_id,
    ]
    logits = model(encoder_outputs=(states,), decoder_input_ids=torch.tensor([prompt + text])).logits
    probabilities = logits[0].softmax(-1)

reference = {
    "mel": spread(mel),
    "states": spread(states),
    "german": probabilities[0, prompt[1]].item(),
    "noSpeech": probabilities[0, settings.no_timestamps_token_id - 1].item(),
    "tokens": text,
    "probabilities": [round(probabilities[index, token].item(), 5) for index, token in enumerate(text, len(prompt) - 1)],
}
(FIXTURES / "whisper-base.json").write_text(json.dumps(reference) + "\n")
