from typing import Any

import datasets
import evaluate

from hf_absa.training.metrics import accuracy_and_macro_f1


class AspectAccuracy(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description="Accuracy and macro-F1 of the polarity of given aspects.",
            citation="",
            inputs_description="For each aspect, its label as a name or an id.",
            features=[
                datasets.Features({"predictions": datasets.Value(kind), "references": datasets.Value(kind)})
                for kind in ("int32", "string")
            ],
        )

    def _compute(self, predictions: Any, references: Any) -> dict[str, float]:
        return accuracy_and_macro_f1(list(predictions), list(references))
