"""Whole training runs on a tiny encoder."""

import json
import math
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import tiny
import torch
from safetensors import safe_open
from safetensors.torch import load_file
from torch.testing import assert_close

from hf_absa.presets.assembly import assemble
from hf_absa.registration import load_pipeline
from hf_absa.training.arguments import AbsaTrainingArguments, DataArguments, ModelArguments
from hf_absa.training.models import fill_defaults
from hf_absa.training.pooling import load_pool
from hf_absa.training.recipes import parse_recipe
from hf_absa.training.run import train
from hf_absa.training.scoring import epoch_score, run_and_compare
from hf_absa.training.trainer import AbsaTrainer

ROOT = Path(__file__).parents[2]
ARGUMENTS = [ModelArguments, DataArguments, AbsaTrainingArguments]


@pytest.fixture
def flags(kind, tiny_encoder, tmp_path):
    settings = [f"{name}={value}" for name, value in tiny.SMALL_HEADS[kind].items()]
    return [
        *("--model_type", kind, "--encoder", tiny_encoder, "--config", *settings, "--disable_tqdm", "true"),
        *("--train_file", tiny.write_reviews(tmp_path / "train.jsonl", 120)),
        *("--learning_rate", 5e-3, "--head_learning_rate", 1e-2, "--bf16", "false"),
    ]


def run(*words):
    return train(*parse_recipe(ARGUMENTS, list(map(str, words))))


def weights(folder):
    return load_file(folder / "model.safetensors")


def test_a_new_model_learns_and_fine_tuning_never_makes_it_worse(kind, flags, tmp_path, caplog):
    test = tiny.write_reviews(tmp_path / "test.jsonl", 20, seed=1)
    metrics = run(*flags, "--test_file", test, "--num_train_epochs", 30, "--output_dir", tmp_path / "new")
    assert metrics["test"]["test.jsonl"]["accuracy" if kind == "sagcn" else "f1"] > 0.75
    assert not [file for file in (tmp_path / "new").iterdir() if file.is_dir() or file.suffix == ".bin"]
    with pytest.raises(ValueError, match="already holds a model"):
        run(*flags, "--output_dir", tmp_path / "new")

    lies = tmp_path / "lies.jsonl"
    lies.write_text((tmp_path / "train.jsonl").read_text().replace("positive", "neutral"))
    caplog.set_level("INFO", "hf_absa")
    tuned = run(
        *("--model_name_or_path", tmp_path / "new", "--train_file", lies, "--validation_file", test),
        *("--head_learning_rate", 0.05, "--num_train_epochs", 2, "--output_dir", tmp_path / "tuned"),
    )
    name = "accuracy" if kind == "sagcn" else "f1"
    assert tuned["dev"]["test.jsonl"][name] >= metrics["test"]["test.jsonl"][name]
    assert "before: " in caplog.text and "95% interval" in caplog.text


@pytest.mark.parametrize(("kind", "stopped_at"), [("bgat-gcn", 11), ("sagcn", 30)])
def test_a_stopped_run_resumes_to_the_same_weights(flags, stopped_at, tmp_path, monkeypatch):
    flags += [
        "--extra_train_file",
        tiny.write_reviews(tmp_path / "extra.jsonl", 40, seed=2),
        "--lora_rank",
        4,
    ]
    flags += ["--extra_epochs", 2, "--num_train_epochs", 3, "--save_steps", 3]
    steps, steps_of_a_whole_run, training_step = [], math.inf, AbsaTrainer.training_step

    def interrupted(*arguments, **options):
        steps.append(1)
        if len(steps) == steps_of_a_whole_run + stopped_at:
            raise KeyboardInterrupt
        return training_step(*arguments, **options)

    monkeypatch.setattr(AbsaTrainer, "training_step", interrupted)
    run(*flags, "--output_dir", tmp_path / "whole")
    steps_of_a_whole_run = len(steps)
    with pytest.raises(KeyboardInterrupt):
        run(*flags, "--output_dir", tmp_path / "resumed")
    with pytest.raises(ValueError, match="unfinished run with another seed"):
        run(*flags, "--seed", 7, "--output_dir", tmp_path / "resumed")
    run(*flags, "--output_dir", tmp_path / "resumed")
    assert_close(weights(tmp_path / "resumed"), weights(tmp_path / "whole"), atol=0, rtol=0)

    assert len(steps) - steps_of_a_whole_run <= steps_of_a_whole_run + 3


def test_int8_products_are_refused_where_they_are_slow(monkeypatch, tmp_path):
    monkeypatch.setattr(torch.cpu, "_is_vnni_supported", lambda: False)
    with pytest.raises(ValueError, match="lacks VNNI"):
        AbsaTrainingArguments(output_dir=str(tmp_path), int8_encoder=True, use_cpu=True)


@pytest.mark.skipif(not torch.cpu._is_vnni_supported(), reason="--int8_encoder needs VNNI")
@pytest.mark.parametrize("kind", ["sagcn"])
def test_lora_learns_through_int8_products(flags, tmp_path):
    flags += ["--int8_encoder", "--use_cpu", "--num_train_epochs", 30, "--output_dir", tmp_path / "out"]
    with pytest.raises(ValueError, match="add --lora_rank"):
        run(*flags)
    assert run(*flags, "--lora_rank", 8)["dev"]["train.jsonl"]["accuracy"] > 0.75


def test_a_lora_adapter_assembles_into_the_trained_model(flags, tiny_encoder, tmp_path):
    run(*flags, "--lora_rank", 4, "--num_train_epochs", 6, "--bf16", "true", "--output_dir", tmp_path / "out")
    assemble(tmp_path / "out" / "adapter", tmp_path / "assembled")
    trained, name = weights(tmp_path / "out"), "encoder.layer.0.output.dense.weight"
    assert_close(weights(tmp_path / "assembled"), trained, atol=2e-3, rtol=1e-3)
    assert not torch.equal(trained[f"encoder.{name}"], weights(tiny_encoder)[name])


@pytest.mark.parametrize("kind", ["bgat-gcn"])
def test_each_learning_rate_moves_its_own_weights(flags, tiny_encoder, tmp_path):
    run(
        *flags,
        "--learning_rate",
        0,
        "--parser",
        "blank:de",
        "--num_train_epochs",
        1,
        "--output_dir",
        tmp_path / "out",
    )
    trained = weights(tmp_path / "out")
    assert all(
        torch.equal(trained[f"encoder.{k}"], w) for k, w in weights(tiny_encoder).items() if "pooler" not in k
    )
    assert not load_pipeline(str(tmp_path / "out")).model.config.use_parse


def test_two_ranks_train_and_evaluate_as_one_does(kind, flags, tmp_path):
    """Without dropout, two ranks of 8 rows see the same batches as one of 16."""
    flags += ["--config", *flags[5:7], "dropout=0", "--num_train_epochs", 8, "--keep_checkpoints"]
    flags += ["--encoder_config", "hidden_dropout_prob=0.0", "attention_probs_dropout_prob=0.0"]
    alone = run(*flags, "--output_dir", tmp_path / "one")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = [
        "--multi_gpu",
        "--num_processes",
        2,
        "--main_process_ip",
        "127.0.0.1",
        "--main_process_port",
        port,
    ]
    command = [
        *launch,
        ROOT / "train.py",
        *flags,
        "--per_device_train_batch_size",
        8,
        "--output_dir",
        tmp_path / "two",
    ]
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": socket.if_indextoname(1)}
    subprocess.run(
        [sys.executable, "-m", "accelerate.commands.launch", *map(str, command)], env=environment, check=True
    )

    assert list((tmp_path / "two").glob("checkpoint-*/rng_state_1.pth"))
    with safe_open(tmp_path / "two" / "best.safetensors", "pt") as best:
        gathered_from_both_ranks = float(best.metadata()["score"])
    _, data, training = parse_recipe(ARGUMENTS, [*map(str, flags), "--output_dir", str(tmp_path)])
    dev = run_and_compare(load_pipeline(str(tmp_path / "two")), load_pool(data, training.seed).dev)
    assert epoch_score(dev, kind == "sagcn") == pytest.approx(gathered_from_both_ranks, abs=1e-3)
    name = "accuracy" if kind == "sagcn" else "f1"
    summary = json.loads((tmp_path / "two" / "config.json").read_text())["training_summary"]
    from_the_saved_model = summary["metrics"]["dev"]["train.jsonl"][name]
    assert from_the_saved_model == pytest.approx(alone["dev"]["train.jsonl"][name], abs=0.15)
    assert from_the_saved_model > 0.5


@pytest.mark.parametrize("kind", ["bgat-gcn"])
def test_common_trainer_flags(flags, tmp_path):
    flags += ["--gradient_checkpointing", "--load_best_model_at_end", "--gradient_accumulation_steps", 2]
    flags += ["--config", "max_span_words=2", "--max_steps", 3, "--eval_strategy", "no", "--lora_rank", 2]
    assert "train.jsonl" in run(*flags, "--output_dir", tmp_path / "out")["dev"]
    assert len(load_pipeline(str(tmp_path / "out"))(["Poor"])) == 1


@pytest.mark.parametrize("kind", ["sagcn"])
@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (["--config", "use_sentic=flase"], "takes a bool"),
        (["--config", "gcn_layer=3"], "no field gcn_layer"),
        (["--window_words", 0], "at least one word"),
        (["--dev_share", 10], "a fraction"),
        (["--label_smoothing_factor", 0.1], "Leave it out"),
        (["--model_name_or_path", "sagcn-small"], "only a new model takes --encoder, --config"),
        ([], "checkpoints of its own"),
    ],
)
def test_mistakes_are_refused_before_training(flags, mistake, message, tmp_path):
    (tmp_path / "out" / "checkpoint-8").mkdir(parents=True)
    (tmp_path / "out" / "checkpoint-8" / "trainer_state.json").write_text("{\n}")
    with pytest.raises(ValueError, match=message):
        run(*flags, *mistake, "--output_dir", tmp_path / "out")


def test_labels_that_cannot_be_scored_are_counted_or_refused(flags, tmp_path, caplog):
    (conflict := tmp_path / "conflict.csv").write_text("text,aspect,label\nAn odd room,room,conflict\n")
    flags += ["--max_steps", 1, "--output_dir", tmp_path / "out"]
    with pytest.raises(ValueError, match=r"conflict\.csv has no label .* 1 labels that are 'conflict'"):
        run(*flags, "--test_file", conflict)
    run(*flags, "--validation_file", conflict, tiny.write_reviews(tmp_path / "dev.jsonl", 5, seed=3))
    assert "Left out of the dev score: 1 labels that are 'conflict'" in caplog.text


@pytest.mark.parametrize(("texts", "epochs"), [(10, 24), (100, 12), (500, 6)])
def test_fine_tuning_repeats_a_small_set_more_often(absa, texts, epochs, tmp_path):
    arguments = AbsaTrainingArguments(output_dir=str(tmp_path))
    fill_defaults(arguments, absa.model, texts)
    assert arguments.num_train_epochs == epochs


def test_recipes_parse_and_flags_override_them():
    for recipe in (ROOT / "recipes").glob("**/*gcn*.yaml"):
        model, _, training = parse_recipe(ARGUMENTS, [str(recipe), "--num_train_epochs", "1"])
        assert model.model_type in recipe.name
        assert isinstance(training.learning_rate, float) and training.num_train_epochs == 1
