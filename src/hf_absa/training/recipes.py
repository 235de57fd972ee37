"""Arguments from a YAML recipe, from flags, or from both."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from transformers import HfArgumentParser


def parse_recipe(dataclasses: Sequence[type], command_line: Sequence[str] | None = None) -> tuple[Any, ...]:
    """Fills the dataclasses from `[RECIPE.yaml] [--flag VALUE ...]`. Flags win."""
    words = list(sys.argv[1:] if command_line is None else command_line)
    parser = HfArgumentParser(dataclasses, usage="%(prog)s [RECIPE.yaml] [--argument VALUE ...]")
    if words and not words[0].startswith("-"):
        try:
            recipe = read_recipe(Path(words[0]))
        except (OSError, yaml.YAMLError) as error:
            parser.error(f"cannot read the recipe {words[0]}: {error}")
        if not isinstance(recipe, dict):
            parser.error(f"the recipe {words[0]} must hold `argument: value` lines")
        words = [word for name, value in recipe.items() for word in _flag(name, value)] + words[1:]
    return tuple(parser.parse_args_into_dataclasses(words, look_for_args_file=False))


def read_recipe(file: Path) -> Any:
    """Leaves every value a string, so that recipes and flags are converted alike."""
    return yaml.load(file.read_bytes(), yaml.BaseLoader)


def _flag(name: str, value: Any) -> list[str]:
    if isinstance(value, dict):
        value = [f"{key}={setting}" for key, setting in value.items()]
    return [f"--{name}", *value] if isinstance(value, list) else [f"--{name}", value]


def read_settings(pairs: Sequence[str]) -> dict[str, Any]:
    """`["gcn_layers=3", "use_sentic=false"]` as a dict of numbers, booleans and strings."""
    settings = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise ValueError(f"Expected NAME=VALUE, not {pair!r}.")
        is_exponent = re.fullmatch(r"\d+e-?\d+", value)  # which YAML takes for a string
        settings[name] = float(value) if is_exponent else yaml.safe_load(value)
    return settings
