import json

import numpy as np
from safetensors.numpy import load_file
from scipy.special import erf, softmax

from polardash.models.files import opened
from polardash.models.toxicity import TOXIC_BERT, ToxicityModel


def unrounded_log_odds(tokens):
    """BERT as its paper writes it, in floating point."""
    with opened(TOXIC_BERT) as (config, _, file):
        weights, heads = load_file(file), json.loads(config.read_bytes())["num_attention_heads"]

    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def normalised(x, name):
        standard = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return standard * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = {"word": tokens, "position": np.arange(len(tokens)), "token_type": 0}
    x = sum(weights[f"bert.embeddings.{n}_embeddings.weight"][row] for n, row in rows.items())
    x = normalised(x, "bert.embeddings")
    for layer in (f"bert.encoder.layer.{n}" for n in range(12)):
        query, key, value = (
            dense(x, f"{layer}.attention.self.{part}").reshape(len(x), heads, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        mixed = (softmax(query @ key.mT / 8, -1) @ value).swapaxes(0, 1).reshape(x.shape)
        name = f"{layer}.attention.output"
        x = normalised(x + dense(mixed, f"{name}.dense"), name)
        wide = dense(x, f"{layer}.intermediate.dense")
        wide *= (1 + erf(wide / 2**0.5)) / 2
        x = normalised(x + dense(wide, f"{layer}.output.dense"), f"{layer}.output")
    return dense(np.tanh(dense(x[0], "bert.pooler.dense")), "classifier")[0]


def test_the_model_scores_as_published_whoever_is_named():
    (insult, named, thanks, _), pieces = ToxicityModel().read(
        ["You are an idiot", "@ana you are an IDIOT https://a.example/b", "Thanks!", "so " * 2000]
    )
    assert abs(insult - unrounded_log_odds([101, 2017, 2024, 2019, 10041, 102])) < 0.1
    assert named == insult > 3
    assert thanks < -6
    assert pieces.tolist() == [6, 6, 4, 258]
