import os
import subprocess
import sys
from pathlib import Path

import pytest
from transformers import AutoConfig

import hf_absa
from hf_absa.core.card import model_card
from hf_absa.presets.assembly import ready_models
from hf_absa.presets.defaults import ASSETS
from hf_absa.registration import load_pipeline

FIRST_USE = """
import socket
connect, socket.socket.connect = socket.socket.connect, None  # any use of the network on import fails
import hf_absa
socket.socket.connect = connect
from transformers import pipeline
print(pipeline("aspect-sentiment")("Awful soup.")[0]["label"])
"""


def test_processes_that_start_together_share_one_assembly(tmp_path):
    hf_absa.pretrained("bgat-gcn-small")
    environment = os.environ | {"HF_ASSETS_CACHE": str(tmp_path)}
    command = [sys.executable, "-c", FIRST_USE]
    processes = [
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) for _ in range(2)
    ]
    assert [process.communicate()[0] for process in processes] == ["negative\n"] * 2
    assert len(list(tmp_path.glob("**/model.safetensors"))) == 1


def test_the_small_models_fit_in_20_mb():
    assert sum(file.stat().st_size for file in ASSETS.glob("*/*") if "base" not in file.parent.name) < 20e6


def test_all_ready_models_fit_in_55_mb():
    assert sum(file.stat().st_size for file in ASSETS.glob("*/*")) < 55e6


def test_the_base_triplet_model_reads_plain_and_shouted_reviews():
    text = "The pizza was delicious but the service was slow."
    for found in load_pipeline("bgat-gcn-base", device="cpu")([text, text.upper()]):
        assert [(f["aspect"].lower(), f["opinion"].lower(), f["label"]) for f in found] == [
            ("pizza", "delicious", "positive"),
            ("service", "slow", "negative"),
        ]


def test_the_base_polarity_model_tells_aspects_apart_in_plain_and_shouted_reviews():
    text = "The pizza was delicious but the service was slow."
    for found in load_pipeline("sagcn-base", device="cpu")(
        [text, text.upper()], aspects=["pizza", "service"]
    ):
        assert [f["label"] for f in found] == ["positive", "negative"]


@pytest.mark.parametrize("name", ready_models())
def test_the_published_card_is_the_generated_one(name):
    published = (Path(__file__).parents[2] / "model_cards" / f"{name}.md").read_text(encoding="utf-8")
    assert published == model_card(AutoConfig.from_pretrained(hf_absa.pretrained(name)))


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="bgat-gcn-small"):
        hf_absa.pretrained("../parser")
