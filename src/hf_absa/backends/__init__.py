"""Faster ways to run a model: ONNX Runtime, and parsing in worker processes."""
