"""What a run records for the model's card: data, terms and metrics. Files go by name, never by path."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hf_absa.data.corpora import CORPORA, TRAIN
from hf_absa.training.arguments import DataArguments, ModelArguments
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
        name = _public(source)
        name += f" ({len(sources) + 1})" if name in sources else ""
        sources[name] = {metric: round(value, 4) for metric, value in metrics.items()}
    return sources


def summarise(
    pipe: Any, model_args: ModelArguments, data_args: DataArguments, repository: str, metrics: Metrics
) -> dict[str, Any]:
    """A fine-tuned model inherits the data and terms of the one that it began from."""
    earlier = pipe.model.config.training_summary or {}
    trained = [name for name in data_args.dataset_name if name not in CORPORA or TRAIN in CORPORA[name].paths]
    data = [f"`{_public(name)}`" for name in (*trained, *data_args.train_file)]
    data += [f"`{_public(name)}` (model-labelled)" for name in data_args.extra_train_file]
    data += ["Examples made by rule from these and from templates"] * bool(
        data_args.augment + data_args.extra_augment
    )
    terms = [_TERMS[name.split("/")[0]] for name in trained if name in CORPORA]
    if model_args.lexicon:
        terms.append(f"It carries the lexicon `{_public(model_args.lexicon)}`, which has terms of its own.")
    new_encoder = (
        pipe.model.config.encoder_config.model_type if model_args.model_name_or_path else model_args.encoder
    )
    return {
        "name": repository.split("/")[-1],
        "encoder": earlier.get("encoder", _public(new_encoder)),
        "language": pipe.processor.parser.spec["lang"],
        "data": list(dict.fromkeys(earlier.get("data", []) + data)),
        "terms": list(dict.fromkeys(earlier.get("terms", []) + terms)),
        "metrics": metrics,
    }


def _public(name: str) -> str:
    return Path(name).resolve().name if name not in CORPORA and Path(name).exists() else name
