from typing import Any

import datasets
import evaluate

from hf_absa.training.metrics import exact_match
from hf_absa.training.scoring import as_triplet

_FIELDS = {"label": "string"}
_FIELDS |= {f"{part}_{end}": "int32" for part in ("aspect", "opinion") for end in ("start", "end")}


class TripletF1(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        findings = datasets.List({name: datasets.Value(kind) for name, kind in _FIELDS.items()})
        return evaluate.MetricInfo(
            description="Precision, recall and F1 of triplets whose spans and label match exactly.",
            citation="",
            inputs_description="For each text, a list of findings as the pipeline gives them.",
            features=datasets.Features({"predictions": findings, "references": findings}),
        )

    def add_batch(self, *, predictions: Any = None, references: Any = None, **kwargs: Any) -> None:
        """`datasets` wants every field and no other, but only the offsets and the label matter."""
        predictions, references = (
            [[{name: found.get(name) for name in _FIELDS} for found in row] for row in side]
            for side in (predictions, references)
        )
        super().add_batch(predictions=predictions, references=references, **kwargs)

    def add(self, *, prediction: Any = None, reference: Any = None, **kwargs: Any) -> None:
        """Adds the findings of one text."""
        self.add_batch(predictions=[prediction], references=[reference], **kwargs)

    def _compute(self, predictions: Any, references: Any) -> dict[str, float]:
        return exact_match(*([map(as_triplet, row) for row in side] for side in (predictions, references)))
