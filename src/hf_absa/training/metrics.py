"""Accuracy and the kinds of F1, as plain functions."""

from collections.abc import Hashable, Iterable, Sequence


def precision_recall_f1(correct: float, predicted: float, gold: float) -> dict[str, float]:
    return {
        "precision": correct / predicted if predicted else 0.0,
        "recall": correct / gold if gold else 0.0,
        "f1": 2 * correct / (predicted + gold) if correct else 0.0,
    }


def exact_match(
    predictions: Iterable[Iterable[Hashable]], references: Iterable[Iterable[Hashable]]
) -> dict[str, float]:
    """Micro-averaged over texts, each with a collection of items. A repeated item counts once."""
    pairs = [(set(found), set(gold)) for found, gold in zip(predictions, references, strict=True)]
    return precision_recall_f1(
        sum(len(found & gold) for found, gold in pairs),
        sum(len(found) for found, _ in pairs),
        sum(len(gold) for _, gold in pairs),
    )


def accuracy_and_macro_f1(
    predictions: Sequence[Hashable], references: Sequence[Hashable]
) -> dict[str, float]:
    """Macro-F1 averages over the labels that occur on either side."""
    pairs = list(zip(predictions, references, strict=True))
    f1s = _f1_by_label(predictions, references).values()
    return {
        "accuracy": sum(found == gold for found, gold in pairs) / max(1, len(pairs)),
        "macro_f1": sum(f1s) / max(1, len(f1s)),
    }


def weighted_f1(predictions: Sequence[Hashable], references: Sequence[Hashable]) -> float:
    """Each label's F1, weighted by its share of the references."""
    f1s = _f1_by_label(predictions, references)
    return sum(f1s[label] for label in references) / max(1, len(references))


def _f1_by_label(predictions: Sequence[Hashable], references: Sequence[Hashable]) -> dict[Hashable, float]:
    pairs = list(zip(predictions, references, strict=True))
    counts = {
        label: (pairs.count((label, label)), predictions.count(label), references.count(label))
        for label in dict.fromkeys([*references, *predictions])
    }
    return {label: precision_recall_f1(*counted)["f1"] for label, counted in counts.items()}
