import json
import resource
import shutil
from pathlib import Path

import pytest
import tiny
from huggingface_hub import ModelCard
from safetensors.torch import load_file, save_file
from transformers import AutoModel, pipeline

import hf_absa

STORED = Path(__file__).parents[1] / "stored"


def load(folder):
    return pipeline("aspect-sentiment", model=str(folder), device="cpu", threshold=0.0)


def answers(pipe):
    return pipe(tiny.TEXTS, aspects=tiny.first_word_as_aspect(pipe.model.config.model_type, tiny.TEXTS))


@pytest.fixture
def saved(tiny_pipeline, tmp_path):
    tiny_pipeline.save_pretrained(tmp_path / "model")
    return tmp_path / "model"


def test_a_checkpoint_of_format_1_still_gives_its_answers(kind):
    folder = STORED / "format-1" / kind
    tiny.assert_same_findings(answers(load(folder)), json.loads((folder / "answers.json").read_text()))


def test_a_checkpoint_is_flat_and_holds_no_pickle_or_local_path(saved, tiny_pipeline, tmp_path):
    load(saved).save_pretrained(tmp_path / "again")
    assert answers(load(tmp_path / "again")) == answers(tiny_pipeline)
    for file in (tmp_path / "again").iterdir():
        assert file.suffix in (".json", ".safetensors", ".py", ".tsv", ".txt", ".md")
        assert str(tmp_path).encode() not in file.read_bytes()
    assert "hf-absa" in ModelCard.load(saved / "README.md").data.tags


def test_saving_spares_code_that_is_not_a_checkpoints(tiny_pipeline, tmp_path):
    (tmp_path / "schema.py").write_text("mine = 1")
    with pytest.raises(FileExistsError, match="folder of its own"):
        tiny_pipeline.save_pretrained(tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine = 1"]


def test_an_edited_card_survives_saving(saved, tiny_pipeline):
    (saved / "README.md").write_text("My own words")
    tiny_pipeline.save_pretrained(saved)
    assert (saved / "README.md").read_text() == "My own words"


@pytest.mark.parametrize("kind", ["sagcn"])
@pytest.mark.parametrize("damage", [Path.unlink, lambda file: file.write_bytes(file.read_bytes()[:40])])
@pytest.mark.parametrize(
    "name",
    [
        "model.safetensors",
        "parser.safetensors",
        "parser.json",
        "tokenizer.json",
        "processor_config.json",
        "lexicon.tsv",
    ],
)
def test_a_missing_or_cut_file_is_an_error(saved, name, damage):
    damage(saved / name)
    with pytest.raises((OSError, ValueError), match=str(saved)):
        load(saved)


def test_a_missing_weight_is_never_made_up(saved):
    weights = load_file(saved / "model.safetensors")
    save_file({name: w for name, w in weights.items() if "bilstm" not in name}, saved / "model.safetensors")
    with pytest.raises(ValueError, match="lacks 8 weights"):
        AutoModel.from_pretrained(saved)


def test_a_plain_encoder_is_refused(tiny_encoder):
    with pytest.raises(ValueError, match="plain encoder"):
        load(tiny_encoder)
    with pytest.raises(ValueError, match="plain encoder"):
        hf_absa.SagcnForAspectClassification.from_pretrained(tiny_encoder)


def test_a_later_format_asks_for_an_upgrade(tmp_path):
    folder = shutil.copytree(STORED / "format-1" / "sagcn", tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"format_version": 99}))
    with pytest.raises(ValueError, match="Upgrade hf-absa"):
        load(folder)


@pytest.mark.parametrize("room", [50_000, 1_000_000])
def test_running_out_of_room_leaves_the_last_checkpoint_whole(saved, tiny_pipeline, room):
    before = {file.name: file.read_bytes() for file in saved.iterdir()}
    tiny_pipeline.model.get_input_embeddings().weight.data += 1
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(OSError, match="File too large"):
            tiny_pipeline.save_pretrained(saved)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {file.name: file.read_bytes() for file in saved.iterdir()} == before
