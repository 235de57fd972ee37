import json

import datasets
import huggingface_hub.constants
import pytest

from hf_absa.data.reading import inspect_file


@pytest.fixture
def inspect(tmp_path):
    """Reads text, bytes, or a list of records as JSON Lines, from a file whose name tells nothing."""

    def inspect(content, name="labels"):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return inspect_file(tmp_path / name)

    return inspect


@pytest.fixture
def terms():
    """Each example's labels as (aspect, opinion, label), in words."""

    def terms(examples):
        return [
            [
                (*(span and example.text[slice(*span)] for span in (a.aspect, a.opinion)), a.label)
                for a in example.annotations
            ]
            for example in examples
        ]

    return terms


@pytest.fixture
def offline_datasets(monkeypatch, tmp_path):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
