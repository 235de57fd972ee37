import json

import pytest
import tiny
from transformers import pipeline

from hf_absa.backends import onnx_export
from hf_absa.backends.pipeline import BackendPipeline
from hf_absa.cli.main import main

TEXTS = [
    "The pizza was delicious but the service was slow.",
    "",
    "Great view. " * 60 + "Awful service.",
    "ok",
]


@pytest.mark.parametrize("aspects", [None, ["service"]])
def test_the_ready_models_run_in_int8_and_neighbours_change_nothing(absa, aspects):
    fast = pipeline("aspect-sentiment", backend="onnx")
    results = fast(TEXTS, aspects=aspects)
    assert (fast._classifier if aspects else fast).onnx_model.precision == "int8"
    assert results == [fast(text, aspects=aspects) for text in TEXTS]
    tiny.assert_same_findings(results[:2], absa(TEXTS[:2], aspects=aspects), tolerance=0.05)


@pytest.mark.parametrize(
    ("kind", "encoder", "settings"),
    [
        ("sagcn", "modernbert", {"mark_aspect": True}),
        ("bgat-gcn", "roberta", {}),
        ("bgat-gcn", "bert", {"use_span_head": False}),
    ],
)
def test_export_keeps_full_precision_where_int8_falls_short(
    kind, encoder, settings, processors, tmp_path, monkeypatch
):
    monkeypatch.setitem(onnx_export.LEAST_AGREEMENT, "int8", 1.1)
    model, processor = tiny.model(kind, tiny.encoder(encoder), **settings), processors[kind]
    if encoder == "modernbert":
        monkeypatch.setattr(processor.tokenizer, "model_input_names", ["input_ids", "attention_mask"])
    exact = BackendPipeline(model, processor, device="cpu", threshold=0.0)
    exact.save_pretrained(tmp_path / "model")
    assert main(["export", str(tmp_path / "model"), "--output", str(tmp_path / "exported")]) == 0
    assert json.loads((tmp_path / "exported" / "onnx.json").read_text())["precision"] == "fp32"

    monkeypatch.delattr(onnx_export, "export")  # so that only the exported graph can answer
    fast = pipeline("aspect-sentiment", model=str(tmp_path / "exported"), backend="onnx", threshold=0.0)
    aspects = tiny.first_word_as_aspect(kind, tiny.TEXTS)
    tiny.assert_same_findings(fast(tiny.TEXTS, aspects=aspects), exact(tiny.TEXTS, aspects=aspects))


def test_parsing_in_a_worker_process_and_bfloat16_give_the_same_findings(absa):
    texts = [f"The pizza was delicious but the service was slow{'!' * (at % 3 + 1)}" for at in range(70)]
    accelerated = pipeline("aspect-sentiment", device="cpu", num_workers=1, dtype="bfloat16")
    tiny.assert_same_findings(accelerated(texts), absa(texts), tolerance=0.05)
    assert accelerated._workers._processes


def test_an_unknown_backend_is_refused(tiny_pipeline):
    with pytest.raises(ValueError, match="torch, onnx, auto"):
        BackendPipeline(tiny_pipeline.model, tiny_pipeline.processor, backend="tensorrt")
