"""What a run records for the model's card: data, terms and metrics. Files go by name, never by path."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from hf_absa.data.corpora import CORPORA
from hf_absa.training.calibration import calibration_error
from hf_absa.training.scoring import Comparison, by_source, measure

# Split, then source, then metric.
Metrics = dict[str, dict[str, dict[str, float]]]

_SEMEVAL = (
    "SemEval data (Pontiki et al., 2014 to 2016), and the corpora derived from it, are reported to be for "
    "non-commercial use only. Treat these weights the same way."
)
_TERMS = {
    "aste-d1": _SEMEVAL,
    "aste-d2": _SEMEVAL,
    "entire-space": _SEMEVAL,
    "laptop": _SEMEVAL,
    "restaurant": _SEMEVAL,
    "twitter": "The Twitter corpus (Dong et al., 2014) is research data; check its terms for other uses.",
    "mams": "The MAMS repository (Jiang et al., 2019) is Apache-2.0.",
    "dmaste": "The DMASTE repository (Xu et al., 2023) is MIT-licensed.",
}


def source_metrics(comparisons: Sequence[Comparison], given_aspects: bool) -> dict[str, dict[str, float]]:
    sources: dict[str, dict[str, float]] = {}
    for source, group in by_source(comparisons).items():
        metrics = measure(group, given_aspects)
        if any(comparison.gold for comparison in group):
            metrics["calibration_error"] = calibration_error(group)
        name = public_name(source)
        name += f" ({len(sources) + 1})" if name in sources else ""
        sources[name] = {metric: round(value, 4) for metric, value in metrics.items()}
    return sources


def summarise(
    model: Any, processor: Any, name: str, sources: Iterable[str], metrics: Metrics
) -> dict[str, Any]:
    """A fine-tuned model inherits the data and terms of the one that it began from, but not its metrics."""
    earlier, encoder = model.config.training_summary or {}, model.config.encoder_config
    sources = sorted(set(sources))
    data = [
        f"`{public_name(source)}`" if source else "Examples made by rule or in code" for source in sources
    ]
    terms = [_TERMS[source.split("/")[0]] for source in sources if source in CORPORA]
    return {
        "name": name.split("/")[-1],
        "encoder": earlier.get("encoder", public_name(encoder.name_or_path or encoder.model_type)),
        "language": processor.parser.spec["lang"],
        "data": list(dict.fromkeys(earlier.get("data", []) + data)),
        "terms": list(dict.fromkeys(earlier.get("terms", []) + terms)),
        "metrics": metrics,
    }


def public_name(name: str) -> str:
    return Path(name).resolve().name if name not in CORPORA and Path(name).exists() else name
