"""Faster ways to run a model: ONNX Runtime, and parsing in worker processes."""

import os

# Unless this is set before it loads, ONNX Runtime reports its use to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
