"""The entry point for Hugging Face Inference Endpoints."""

from typing import Any

from transformers import pipeline


class EndpointHandler:
    def __init__(self, path: str = ".") -> None:
        self._pipeline = pipeline("aspect-sentiment", model=path, trust_remote_code=True)

    def __call__(self, request: dict[str, Any]) -> Any:
        """Takes `{"inputs": text or texts, "parameters": {"aspects": [...], "threshold": 0.5}}`."""
        if "inputs" not in request:
            raise ValueError('The request needs "inputs": a text or a list of texts.')
        return self._pipeline(request["inputs"], **request.get("parameters") or {})
