"""Scoring a model on labelled pairs."""

import numpy as np
from tqdm import tqdm

from zhspell.data.gold import GoldSet
from zhspell.evaluation.counts import changes_between, changes_of, count, scores, total
from zhspell.evaluation.ranking import HISTOGRAM_SHAPE, ranking_scores, score_histogram
from zhspell.inference.corrector import Corrector
from zhspell.text.chunks import in_chunks


def evaluate(corrector: Corrector, gold: GoldSet) -> dict[str, float]:
    chunks = in_chunks(pair.source for pair in gold.pairs)
    scans = (scan for chunk in chunks for scan in corrector.scan(chunk))
    counts, histogram = [], np.zeros(HISTOGRAM_SHAPE, np.int64)
    pairs = tqdm(gold.pairs, unit=" sentences", delay=2, leave=False, disable=None, smoothing=0)
    for (source, target), scan in zip(pairs, scans, strict=True):
        correction = corrector.decide(scan)
        predicted = (
            changes_between(source, correction.text)
            if corrector.card.corrects
            else changes_of(correction.edits)
        )
        counts.append(count(changes_between(source, target), predicted, len(source)))
        histogram += score_histogram(source, target, scan.scores[:, 0])
    return scores(total(counts), corrector.card.corrects) | ranking_scores(histogram) | gold.marks
