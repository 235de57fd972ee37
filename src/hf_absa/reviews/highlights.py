"""Cuts a text at its findings, for showing them in colour."""

from collections.abc import Sequence
from itertools import groupby

from hf_absa.core.schema import Finding


def labelled_pieces(text: str, findings: Sequence[Finding]) -> list[tuple[str, str | None]]:
    """The whole text, each aspect and opinion with its label. An aspect with several takes the surest."""
    labels: list[str | None] = [None] * len(text)
    for found in sorted(findings, key=lambda found: found["score"] or 0):
        for start, end in (
            (found["aspect_start"], found["aspect_end"]),
            (found["opinion_start"], found["opinion_end"]),
        ):
            if start is not None and end is not None:
                labels[start:end] = [found["label"]] * (end - start)
    runs = groupby(zip(text, labels, strict=True), key=lambda pair: pair[1])
    return [("".join(character for character, _ in run), label) for label, run in runs]
