"""Writes test/evaluation/fixtures: seeded cases, and what the reference tools score them.

    pip install segeval==2.0.11 chunkseg==0.4.0 rouge-score==0.1.2 scipy statds
    python scripts/reference/metrics.py
"""

import json
import random
from pathlib import Path

import chunkseg
import numpy as np
import pandas as pd
import segeval
from rouge_score.rouge_scorer import RougeScorer
from scipy import stats
from statds import no_parametrics

FIXTURES = Path(__file__).parents[2] / "test/evaluation/fixtures"
CASES = 500
BINNED = ["precision", "recall", "pk", "window_diff", "boundary_similarity"]
rng = random.Random(0)


def rounded(*values):
    return [round(float(value), 6) for value in values]


def write(name, cases):
    lines = ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases)
    (FIXTURES / f"{name}.json").write_text(f"[\n{lines}\n]\n")


def boundaries(length, reach):
    """A reference, and a prediction that hits, nearly hits, drops and invents boundaries."""
    reference = [rng.randrange(1, length) for _ in range(rng.randrange(9))]
    kept = [at + rng.choice([0, rng.randint(-reach, reach)]) for at in reference if rng.random() < 0.7]
    predicted = kept + [rng.randrange(1, length) for _ in range(rng.randrange(5))]
    return sorted(set(reference)), sorted({at for at in predicted if 0 < at < length})


def segeval_case():
    length = rng.choice([rng.randint(6, 30), rng.randint(30, 400)])
    reference, predicted = (np.diff([0, *side, length]).tolist() for side in boundaries(length, 6))
    if len(reference) == len(predicted) == 1:  # segeval raises an error when there is no boundary at all.
        return segeval_case()
    window = rng.randint(1, min(8, length - 1))
    matrix = segeval.boundary_confusion_matrix(reference, predicted, n_t=window)
    return [reference, predicted, window, rounded(
        segeval.boundary_similarity(reference, predicted, n_t=window),
        *(score(matrix, classification=1) for score in (segeval.precision, segeval.recall, segeval.fmeasure)),
        *(error(predicted, reference, window_size=size)
          for size in (None, window) for error in (segeval.pk, segeval.window_diff)),
    )]


def chunkseg_case():
    quarters = rng.choice([rng.randint(100, 800), rng.randint(800, 10_000)])
    # Starts come after 5 s, which Segue's F1 drops and chunkseg's doesn't. Some pass the end.
    reference, predicted = ([0, *(5 + at / 4 for at in side)] for side in boundaries(quarters, 80))
    scores = chunkseg.evaluate(predicted, reference, quarters / 4, collar=15)
    return [reference, predicted, quarters / 4, rounded(*(scores[name] for name in [*BINNED, "collar_f1"]))]


def chunkseg_means(cases):
    means = chunkseg.evaluate_batch([{"reference": r, "hypothesis": p, "duration": d} for r, p, d, _ in cases])
    return rounded(*(means[name]["mean"] for name in [*BINNED, "f1"]))


def rouge_case():
    words = "the The AI of tax, bees Bees? don't R&D 2024 new-ish Q&A: rust".split()
    titles = [" ".join(rng.choices(words, k=rng.randint(1, 6))) for _ in range(2)]
    return [*titles, rounded(RougeScorer(["rougeL"]).score(*titles)["rougeL"].fmeasure)]


def friedman_case():
    systems, samples = rng.choice([2, 4, 8]), rng.randint(3, 16)
    # Whole numbers, and a power of two of them, tie exactly after alignment.
    scores = [[rng.randrange(12) + system // 2 for _ in range(samples)] for system in range(systems)]
    table = pd.DataFrame({"sample": range(samples), **{str(i): row for i, row in enumerate(scores)}})
    ranks, statistic, *_ = no_parametrics.friedman_aligned_ranks(table, minimize=False)
    pairs = no_parametrics.prepare_comparisons(ranks, systems, samples, "0", "Friedman Aligned Ranks")
    return [scores, rounded(
        statistic, stats.chi2.sf(statistic, systems - 1), *ranks.values(),
        *(min(1, (systems - 1) * 2 * stats.norm.sf(abs(z))) for _, z, _ in pairs),
    )]


def paired_case(episodes):
    shows = np.array([rng.randrange(3) for _ in range(episodes)])
    first, second = ([rng.randrange(10) + lead for _ in shows] for lead in (1, 0))

    def difference(a, b, axis):
        return np.mean([(a - b)[..., shows == show].mean(axis) for show in set(shows)], axis=0)

    test = stats.permutation_test((first, second), difference, permutation_type="samples", n_resamples=100_000, rng=0)
    return [shows.tolist(), first, second, rounded(test.statistic, test.pvalue)]


def bootstrap_case():
    scores = [round(rng.betavariate(2, 5), 2) for _ in range(rng.randint(10, 40))]
    result = stats.bootstrap((scores,), np.mean, method="percentile", n_resamples=100_000, rng=0)
    return [scores, rounded(*result.confidence_interval)]


write("segeval", [segeval_case() for _ in range(CASES)])
binned = [chunkseg_case() for _ in range(CASES)]
write("chunkseg", binned)
write("chunkseg-means", chunkseg_means(binned))
write("rouge", [rouge_case() for _ in range(100)])
write("friedman", [friedman_case() for _ in range(30)])
write("paired", [paired_case(episodes) for episodes in [*range(2, 14), 30, 60]])
write("bootstrap", [bootstrap_case() for _ in range(5)])
write("chi-square", [[x, degrees, stats.chi2.sf(x, degrees)]
                     for degrees in (1, 2, 3, 6, 15, 100) for x in (0, 0.1, 2.9, 3.1, 12, 99, 400)])
