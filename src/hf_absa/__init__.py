"""Aspect-based sentiment analysis. Importing this registers the Auto classes and the pipeline task."""

from hf_absa.core.configuration_bgat_gcn import BgatGcnConfig
from hf_absa.core.configuration_sagcn import SagcnConfig
from hf_absa.core.modeling_bgat_gcn import BgatGcnForTripletExtraction
from hf_absa.core.modeling_sagcn import SagcnForAspectClassification
from hf_absa.core.processing import AspectSentimentProcessor
from hf_absa.metrics import metric_path
from hf_absa.presets.assembly import pretrained
from hf_absa.presets.defaults import new_processor
from hf_absa.registration import register

__all__ = [
    "AspectSentimentProcessor",
    "BgatGcnConfig",
    "BgatGcnForTripletExtraction",
    "SagcnConfig",
    "SagcnForAspectClassification",
    "metric_path",
    "new_processor",
    "pretrained",
]

register()
