import importlib
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def reproduce(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module("reproduce")


def test_the_published_means_come_from_the_stored_runs_of_todays_recipes(reproduce):
    page = (ROOT / "docs" / "reproduction.md").read_text(encoding="utf-8")
    for name, table in reproduce.TABLES.items():
        for variant in table.variants:
            reproduce.check_stored_settings(name, variant)
            assert " | ".join([f"Ours, {variant}", *reproduce.our_row(name, variant)]) in page


def test_runs_of_an_edited_recipe_are_not_mixed_with_stored_ones(reproduce, monkeypatch, tmp_path):
    shutil.copytree(ROOT / "recipes", tmp_path / "recipes")
    monkeypatch.setattr(reproduce, "ROOT", tmp_path)
    recipe = reproduce.recipe_file("d2")
    recipe.write_text(recipe.read_text() + "# A comment changes nothing.\n")
    reproduce.check_stored_settings("d2", "full")
    recipe.write_text(recipe.read_text() + "weight_decay: 0.1\n")
    with pytest.raises(ValueError, match="another recipe"):
        reproduce.check_stored_settings("d2", "full")
