import hypothesis
import pytest
import tiny
from transformers import pipeline

import hf_absa
from hf_absa.core.pipeline import AspectSentimentPipeline

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def absa():
    return pipeline("aspect-sentiment", device="cpu")


@pytest.fixture(scope="session")
def processors():
    return {kind: hf_absa.new_processor(tiny.tokenizer(), kind == "sagcn") for kind in ("bgat-gcn", "sagcn")}


@pytest.fixture(params=["bgat-gcn", "sagcn"])
def kind(request):
    return request.param


@pytest.fixture
def tiny_pipeline(kind, processors):
    return AspectSentimentPipeline(tiny.model(kind), processors[kind], device="cpu", threshold=0.0)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny-encoder", numbered=False)
    tiny.encoder().save_pretrained(folder)
    tiny.tokenizer().save_pretrained(folder)
    return folder
