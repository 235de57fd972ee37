"""Labels raw reviews with the averaged predictions of teacher models, in the form that training reads."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from statistics import fmean
from typing import Any

import numpy as np

from hf_absa.core.decoding import softmax, text_order, without_overlaps
from hf_absa.core.inputs import Request
from hf_absa.core.schema import LABELS, Candidate, Finding, make_finding
from hf_absa.core.windows import batches_by_length
from hf_absa.training.scoring import as_triplet

_TEXTS_AT_ONCE, _BATCH_SUBWORDS = 256, 1024


def label_texts(
    texts: Iterable[str], finders: Sequence[Any], classifiers: Sequence[Any] = ()
) -> Iterator[dict]:
    """One record for each text. The teachers are pipelines.

    `finders` give scored triplets. With `classifiers`, the record instead holds each aspect of those
    triplets with a probability for every label.
    """
    remaining = iter(texts)
    while chunk := list(islice(remaining, _TEXTS_AT_ONCE)):
        findings: list[Any] = _triplets(chunk, finders)
        if classifiers:
            findings = _polarities(chunk, findings, classifiers)
        yield from ({"text": text, "findings": found} for text, found in zip(chunk, findings, strict=True))


def _triplets(texts: list[str], finders: Sequence[Any]) -> list[list[Finding]]:
    threshold = fmean(finder.processor.threshold for finder in finders)
    results = []
    for text, *answers in zip(texts, *(finder(texts, threshold=0.0) for finder in finders), strict=True):
        scores: dict[Any, float] = {}
        for finding in (finding for answer in answers for finding in answer):
            scores[as_triplet(finding)] = scores.get(as_triplet(finding), 0.0) + finding["score"] / len(
                finders
            )
        likely = [
            Candidate(a, o, LABELS.index(label), p) for (a, o, label), p in scores.items() if p >= threshold
        ]
        found = [
            make_finding(text, *c[:2], LABELS[c.label], round(c.probability, 4))
            for c in without_overlaps(likely)
        ]
        results.append(sorted(found, key=text_order))
    return results


def _polarities(
    texts: list[str], triplets: list[list[Finding]], classifiers: Sequence[Any]
) -> list[list[dict]]:
    aspects = [sorted({span for found in row if (span := as_triplet(found)[0])}) for row in triplets]
    requests = [Request(text, tuple(spans)) for text, spans in zip(texts, aspects, strict=True)]
    means = iter(np.mean([_probabilities(classifier, requests) for classifier in classifiers], axis=0))

    def soft_finding(text: str, span: Any, mean: np.ndarray) -> dict:
        probabilities = dict(zip(LABELS, mean.round(4).tolist(), strict=True))
        return {**make_finding(text, span, None, LABELS[mean.argmax()], None), "probabilities": probabilities}

    return [[soft_finding(r.text, span, next(means)) for span in r.aspects or ()] for r in requests]


def _probabilities(classifier: Any, requests: list[Request]) -> np.ndarray:
    windows = [window for document in classifier.processor.read(requests) for window in document.windows]
    probabilities = np.zeros((len(windows), len(LABELS)))
    for rows, batch in batches_by_length(windows, _BATCH_SUBWORDS):
        probabilities[rows] = softmax(classifier.forward(classifier.processor.collate(batch))["logits"])
    return probabilities
