"""The entry point that a checkpoint names in `auto_map`. Loading it fetches every other file here."""

from .configuration_bgat_gcn import BgatGcnConfig
from .configuration_sagcn import SagcnConfig
from .handler import EndpointHandler
from .modeling_bgat_gcn import BgatGcnForTripletExtraction
from .modeling_sagcn import SagcnForAspectClassification
from .pipeline import AspectSentimentPipeline
from .processing import AspectSentimentProcessor

__all__ = [
    "AspectSentimentPipeline",
    "AspectSentimentProcessor",
    "BgatGcnConfig",
    "BgatGcnForTripletExtraction",
    "EndpointHandler",
    "SagcnConfig",
    "SagcnForAspectClassification",
]
