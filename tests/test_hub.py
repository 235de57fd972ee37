"""The real Hub client against a loopback Hub. It reads its settings on import, hence the subprocesses."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import tiny
from huggingface_hub import ModelCard, constants
from loopback_hub import Hub

import hf_absa

TESTS = Path(__file__).parent
HEADER = """
import json, sys
from transformers import AutoModel, AutoProcessor, pipeline
result = None
"""
PUSH = f"""
from hf_absa.cli.main import main
from hf_absa.data.reading import read_examples
from hf_absa.registration import load_pipeline
from hf_absa.training.arguments import AbsaTrainingArguments, DataArguments, ModelArguments
from hf_absa.training.run import train
from hf_absa.training.trainer import AbsaTrainer

stored = {str(TESTS / "stored" / "format-1")!r}
finder, classifier = load_pipeline(stored + "/bgat-gcn"), load_pipeline(stored + "/sagcn")
finder.push_to_hub("me/finder")
classifier.push_to_hub("me/finder", revision="other")
classifier.push_to_hub("me/family", subfolder="small")
pipeline("aspect-sentiment", model="me/finder").save_pretrained("again", push_to_hub=True, private=True)
finder.model.save_pretrained("parts", push_to_hub=True)
finder.processor.save_pretrained("parts", push_to_hub=True)

options = dict(max_steps=2, disable_tqdm=True)
args = AbsaTrainingArguments(output_dir="tuned", push_to_hub=True, **options)
train(ModelArguments(stored + "/sagcn", lora_rank=2), DataArguments(train_file=[labels]), args)
examples = read_examples(labels)
args = AbsaTrainingArguments(output_dir="by-trainer", **options)
trainer = AbsaTrainer(finder.model, args, finder.processor, examples[:20], examples[20:])
trainer.train()
trainer.push_to_hub()
assert main(["publish", "team", "--model", "sagcn-small"]) == 0
"""
LOAD = """
def ask(**source):
    pipe = pipeline("aspect-sentiment", **source, **trust)
    return pipe("Poor seat", aspects=[(0, 4)] if pipe.processor.given_aspects else None, threshold=0)

result = {
    "finder": ask(model="me/finder"),
    "again": ask(model="me/again"),
    "branch": ask(model="me/finder", revision="other"),
}
model = AutoModel.from_pretrained("me/finder", **trust)
processor = AutoProcessor.from_pretrained("me/finder", **trust)
inputs = processor("Poor seat")
result["auto"] = processor.post_process(model(**inputs), inputs, threshold=0)[0]
"""
INSTALLED = f"""
import hf_absa
trust = {{}}
{LOAD}
result["subfolder"] = ask(model="me/family", model_kwargs=dict(subfolder="small"))
"""
NOT_INSTALLED = f"""
sys.modules["hf_absa"] = None
trust = dict(trust_remote_code=True)
{LOAD}
pipeline("aspect-sentiment", model="me/finder", **trust).save_pretrained("saved-without")
sys.path.insert(0, "saved-without")
from handler import EndpointHandler
request = {{"inputs": "Poor seat", "parameters": {{"threshold": 0}}}}
result["handler"] = EndpointHandler("saved-without")(request)
"""


@pytest.fixture(scope="module")
def hub():
    with Hub() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def run(hub, tmp_path_factory):
    """Pushes the models, then gives a function that runs a script and returns its `result`."""
    folder = tmp_path_factory.mktemp("user")
    labels = tiny.write_reviews(folder / "labels.jsonl", 30)
    hf_absa.pretrained("sagcn-small")
    settings = {"HF_ENDPOINT": hub.url, "HF_TOKEN": "hf_test", "HF_HOME": folder / "home"}
    settings |= {
        "HF_HUB_DISABLE_XET": 1,
        "HF_ASSETS_CACHE": constants.HF_ASSETS_CACHE,
        "NO_PROXY": "127.0.0.1",
    }

    def run(script, **variables):
        code = f"{HEADER}labels = {str(labels)!r}\n{script}\nprint(json.dumps(result))"
        environment = os.environ | {name: str(value) for name, value in (settings | variables).items()}
        done = subprocess.run(
            [sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr[-3000:]
        return json.loads(done.stdout.splitlines()[-1])

    run(PUSH)
    return run


def stored_answer(kind):
    return json.loads((TESTS / "stored" / "format-1" / kind / "answers.json").read_text())[0]


def assert_right(results):
    for name, findings in results.items():
        tiny.assert_same_findings(
            [findings], [stored_answer("sagcn" if name in ("branch", "subfolder") else "bgat-gcn")]
        )


@pytest.mark.parametrize(
    "repo", ["me/finder", "me/again", "me/parts", "me/tuned", "me/by-trainer", "team/sagcn-small"]
)
def test_every_way_of_pushing_uploads_one_complete_checkpoint(hub, run, repo):
    files = hub.files(repo)
    assert {
        "model.safetensors",
        "parser.safetensors",
        "tokenizer.json",
        "handler.py",
        "remote.py",
    } <= files.keys()
    assert not [name for name in files if name.endswith((".bin", ".pt", ".pth")) or "/" in name]
    assert b"lora_" not in files["model.safetensors"][:100_000]
    assert "hf-absa" in ModelCard(files["README.md"].decode()).data.tags


@pytest.mark.parametrize(("repo", "metric"), [("me/tuned", "accuracy"), ("me/by-trainer", "f1")])
def test_the_card_of_a_trained_model_names_its_data_and_metrics(hub, run, repo, metric):
    card = ModelCard(hub.files(repo)["README.md"].decode())
    assert (metric, "labels.jsonl") in [(r.metric_type, r.dataset_name) for r in card.data.eval_results]
    assert repo == "me/tuned" or "- `labels.jsonl`" in card.text


def test_private_is_honoured(hub, run):
    assert hub.private == {"me/again"}


def test_loading_with_the_package_then_offline(run):
    assert_right(run(INSTALLED))
    assert_right(run(INSTALLED, HF_HUB_OFFLINE=1))


def test_loading_without_the_package(run):
    assert_right(run(NOT_INSTALLED))
