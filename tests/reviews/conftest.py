import pandas as pd
import pytest

from hf_absa.core.schema import make_finding


@pytest.fixture
def labelled():
    """Findings and rows from `(text, [(aspect, opinion, label), ...])`, with no model."""

    def span(text, words):
        return words and (text.index(words), text.index(words) + len(words))

    def labelled(reviews, **columns):
        findings = [
            {"row": row, **make_finding(text, span(text, aspect), span(text, opinion), label, 0.9)}
            for row, (text, found) in enumerate(reviews)
            for aspect, opinion, label in found
        ]
        rows = {"row": range(len(reviews)), "status": "analysed", "text": [text for text, _ in reviews]}
        names = ["row", *make_finding("", None, None, "", None)]
        return pd.DataFrame(findings, columns=names), pd.DataFrame(rows | columns)

    return labelled
