"""Writes a model as a fused ONNX graph: in int8 where that agrees with PyTorch, else in full precision."""

import copy
import json
import logging
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.optimizer import optimize_model

from hf_absa.backends.agreement import agreement, sample_windows
from hf_absa.backends.onnx_runtime import ABOUT_FILE, GRAPH_FILE, OnnxModel, model_digest
from hf_absa.core.decoding import decode
from hf_absa.core.processing import AspectSentimentProcessor

ONNX_FORMAT_VERSION = 1
LEAST_AGREEMENT = {"int8": 0.95, "fp32": 0.999}
_AXES = {"input_ids": "subwords", "attention_mask": "subwords", "token_type_ids": "subwords"}


def export(model: Any, processor: AspectSentimentProcessor, folder: Path) -> dict[str, Any]:
    """Writes the graph, and a note of its precision and agreement, which it also returns."""
    about = {"format_version": ONNX_FORMAT_VERSION, "model_digest": model_digest(model)}
    model = copy.deepcopy(model).to("cpu", torch.float32).eval()
    model.set_attn_implementation("eager")  # the form that ONNX Runtime's fusion recognises
    windows = sample_windows(processor)
    with torch.no_grad():
        tensors = {name: torch.from_numpy(array) for name, array in processor.collate(windows).items()}
        expected = decode(model(**tensors), windows)

    with tempfile.TemporaryDirectory(dir=folder) as scratch, _quiet():
        graphs = {precision: Path(scratch, f"{precision}.onnx") for precision in LEAST_AGREEMENT}
        _trace(model, {name: tensor[:2] for name, tensor in tensors.items()}, graphs["fp32"])
        _fuse(graphs["fp32"], model.config.encoder_config)
        _quantize(graphs["fp32"], graphs["int8"])
        for precision, graph in graphs.items():
            score = agreement(expected, OnnxModel(graph, precision).candidates(processor, windows))
            about[f"{precision}_agreement"] = round(score, 4)
            # A model that finds nothing in the sample gives no evidence for int8.
            if score >= LEAST_AGREEMENT[precision] and (precision == "fp32" or any(expected)):
                graph.replace(folder / GRAPH_FILE)
                about["precision"] = precision
                (folder / ABOUT_FILE).write_text(json.dumps(about, indent=2) + "\n", encoding="utf-8")
                return about
    raise ValueError(f'This encoder gives other results under ONNX Runtime ({about}). Use backend="torch".')


class _DecodedOutputs(torch.nn.Module):
    """Positional inputs, and only the outputs that decoding reads."""

    def __init__(self, model: Any, input_names: list[str]) -> None:
        super().__init__()
        self.model, self.input_names = model, input_names
        has_span_head = getattr(model.config, "use_span_head", False)
        self.output_names = ["pair_logits", "aspect_spans", "opinion_spans"] if has_span_head else ["logits"]

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        outputs = self.model(**dict(zip(self.input_names, inputs, strict=True)))
        return tuple(outputs[name] for name in self.output_names)


def _trace(model: Any, tensors: dict[str, torch.Tensor], file: Path) -> None:
    module = _DecodedOutputs(model, list(tensors)).eval()
    axes = {
        name: dict(enumerate(["batch", *(["nodes"] * 2 if tensor.ndim == 3 else [_AXES.get(name, "words")])]))
        for name, tensor in tensors.items()
    }
    # The newer exporter fixes an LSTM's length on its second use in a process.
    torch.onnx.export(
        module,
        tuple(tensors.values()),
        file,
        dynamo=False,
        opset_version=17,
        input_names=module.input_names,
        output_names=module.output_names,
        dynamic_axes=axes,
    )


def _fuse(file: Path, encoder_config: Any) -> None:
    options = FusionOptions("bert")
    options.enable_embed_layer_norm = False  # assumes BERT's positions, and input ids rather than vectors
    options.enable_bias_skip_layer_norm = False
    heads, size = encoder_config.num_attention_heads, encoder_config.hidden_size
    fused = optimize_model(str(file), "bert", heads, size, options, opt_level=0)
    # Attention is recognised only beside fused norms, but their CPU kernel is slower than an Add and a norm.
    for node in fused.get_nodes_by_op_type("SkipLayerNormalization"):
        first, second, *scale_and_shift = node.input
        total = node.output[3] if len(node.output) > 3 else f"{node.name}/sum"  # pre-norm encoders reuse it
        epsilon = fused.get_node_attribute(node, "epsilon")
        fused.remove_node(node)
        fused.add_node(onnx.helper.make_node("Add", [first, second], [total]))
        fused.add_node(
            onnx.helper.make_node(
                "LayerNormalization", [total, *scale_and_shift], node.output[:1], epsilon=epsilon
            )
        )
    fused.save_model_to_file(str(file))


def _quantize(source: Path, target: Path) -> None:
    """The encoder's weights only. Seven bits a weight keep processors without VNNI from overflowing."""
    graph = onnx.load(source)
    nodes = [
        node.name for node in graph.graph.node if node.op_type == "Attention" or "/encoder/" in node.name
    ]
    quantize_dynamic(
        graph,
        target,
        op_types_to_quantize=["MatMul", "Attention"],
        nodes_to_quantize=nodes,
        per_channel=True,
        reduce_range=True,
        extra_options={"MatMulConstBOnly": True, "DefaultTensorType": onnx.TensorProto.FLOAT},
    )


@contextmanager
def _quiet() -> Iterator[None]:
    """The tools warn about every traced shape. The agreement check tells whether the graph is right."""
    level, handlers = logging.root.manager.disable, logging.root.handlers[:]
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(level)
        logging.root.handlers[:] = handlers
