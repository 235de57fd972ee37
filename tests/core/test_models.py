import numpy as np
import pytest
import tiny
import torch
from torch.testing import assert_close
from transformers import AutoModel, AutoProcessor, AutoTokenizer

import hf_absa
from hf_absa.core.grid import FIRST_POLARITY, IGNORED, TripletTargets, triplet_labels
from hf_absa.core.schema import Candidate

ENCODERS = [
    "google-bert/bert-base-uncased",
    "FacebookAI/roberta-base",
    "sentence-transformers/all-MiniLM-L6-v2",
]
VARIANTS = [
    *(("sagcn", {name: False}) for name in ("use_sentic", "use_aspect", "use_semantic_module")),
    *(("sagcn", settings) for settings in ({"gcn_layers": 1}, {"gcn_layers": 4}, {"mark_aspect": True})),
    *(
        ("bgat-gcn", {name: False})
        for name in ("use_bilstm", "use_parse", "use_span_head", "implicit_aspects")
    ),
]


def encode(processor, kind, texts=tiny.TEXTS):
    return processor(texts, aspects=tiny.first_word_as_aspect(kind, texts))


def labels(kind, inputs, labels_implicit=True):
    if kind == "sagcn":
        return {"labels": torch.tensor([0, 2, 1])}
    triplets = [[Candidate((1, 2), (0, 1), 0, 1.0)], [Candidate((1, 2), (3, 4), 2, 0.8)], []]
    batch = [
        TripletTargets(len(w.words), t, labels_implicit)
        for w, t in zip(inputs.windows, triplets, strict=True)
    ]
    return {name: torch.from_numpy(array) for name, array in triplet_labels(batch).items()}


@torch.no_grad()
def assert_rows_are_independent(model, processor, kind):
    together = model(**encode(processor, kind))
    for row, text in enumerate(tiny.TEXTS):
        alone = model(**encode(processor, kind, [text]))
        for name in alone.keys() & {"logits", "pair_logits"}:
            own = alone[name][0].softmax(-1)
            assert_close(
                together[name][row][tuple(map(slice, own.shape))].softmax(-1), own, atol=1e-4, rtol=0
            )


@pytest.mark.parametrize("name", [*ENCODERS, "modernbert"])
def test_any_encoder_is_loaded_padded_and_saved_exactly(name, kind, tmp_path):
    if name == "modernbert":
        encoder, tokenizer = tiny.encoder(name), tiny.tokenizer()
        tokenizer.model_input_names = ["input_ids", "attention_mask"]
        tokenizer.init_kwargs["model_input_names"] = tokenizer.model_input_names
    else:
        encoder, tokenizer = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    model, processor = tiny.model(kind, encoder), hf_absa.new_processor(tokenizer, kind == "sagcn")
    assert torch.equal(model.get_input_embeddings().weight, encoder.get_input_embeddings().weight)
    assert_rows_are_independent(model, processor, kind)

    model.save_pretrained(tmp_path)
    processor.save_pretrained(tmp_path)
    loaded = AutoModel.from_pretrained(tmp_path)(**encode(AutoProcessor.from_pretrained(tmp_path), kind))
    assert_close(dict(loaded), dict(model(**encode(processor, kind))), atol=0, rtol=0)
    (tmp_path / "model.safetensors").unlink()


@pytest.mark.parametrize(("kind", "settings"), VARIANTS)
def test_each_variant_differs_trains_every_weight_and_reloads(kind, settings, processors, tmp_path):
    model, inputs = tiny.model(kind, **settings), encode(processors[kind], kind)
    if "mark_aspect" in settings:
        torch.nn.init.normal_(model.aspect_marker)
    assert_rows_are_independent(model, processors[kind], kind)
    loss = model(**inputs, **labels(kind, inputs)).loss
    assert loss != tiny.model(kind)(**inputs, **labels(kind, inputs)).loss
    loss.backward()
    assert [
        name for name, p in model.named_parameters() if p.grad is None or not p.grad.isfinite().all()
    ] == []
    model.save_pretrained(tmp_path)
    assert torch.equal(AutoModel.from_pretrained(tmp_path)(**inputs).logits, model(**inputs).logits)


def test_soft_labels(processors):
    model, inputs = tiny.model("sagcn"), encode(processors["sagcn"], "sagcn")
    soft = torch.tensor([[0.5, 0.5, 0], [0, 0, 1], [0.1, 0.2, 0.7]])
    output = model(**inputs, labels=soft)
    assert_close(output.loss, -(soft * output.logits.log_softmax(-1)).sum() / 3)


def test_the_six_term_loss(processors):
    model, inputs = tiny.model("bgat-gcn", use_span_head=False), encode(processors["bgat-gcn"], "bgat-gcn")
    scores = []
    for layer in (model.biaffine, *model.channels.values()):
        layer.register_forward_hook(lambda _, __, output: scores.append(output))
    targets = labels("bgat-gcn", inputs)
    output = model(**inputs, **targets)
    terms = []
    for row, i, j in np.argwhere(targets["labels"].numpy() != IGNORED):
        label = targets["labels"][row, i, j]
        biaffine, *linguistic = (-score[row, :, i, j].log_softmax(0)[label] for score in scores)
        grid = -output.logits[row, i, j].log_softmax(0)[label] * (2 if label >= FIRST_POLARITY else 1)
        terms.append(grid + 0.1 * biaffine + 0.01 * sum(linguistic))
    assert len(scores) == 5
    assert_close(output.loss, torch.stack(terms).mean())


@pytest.mark.parametrize("labels_implicit", [True, False])
def test_implicit_pairs_are_trained_only_where_they_are_labelled(processors, labels_implicit):
    model, inputs = tiny.model("bgat-gcn"), encode(processors["bgat-gcn"], "bgat-gcn")
    output = model(**inputs, **labels("bgat-gcn", inputs, labels_implicit))
    (gradient,) = torch.autograd.grad(output.loss, output.pair_logits)
    assert output.aspect_spans[:, 0].eq(0).all()
    assert gradient[:, 0].any() == labels_implicit


@pytest.mark.parametrize("use_span_head", [True, False])
def test_no_implicit_finding_when_switched_off(processors, use_span_head):
    model = tiny.model("bgat-gcn", implicit_aspects=False, use_span_head=use_span_head)
    inputs = processors["bgat-gcn"](
        ["The soup was great but the staff was poor, and the room was awful too."] * 2
    )
    results = processors["bgat-gcn"].post_process(model(**inputs), inputs, threshold=0.0)
    assert all(found["aspect"] for found in results[0])
    assert model(**inputs).logits[:, 0].softmax(-1)[..., 1:].max() == 0


def test_a_misspelt_setting_is_refused():
    with pytest.raises(TypeError, match="no field gcn_layer"):
        tiny.model("sagcn", gcn_layer=3)
