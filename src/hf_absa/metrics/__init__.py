"""The metrics as `evaluate` modules."""

from pathlib import Path


def metric_path(name: str) -> str:
    """What to pass to `evaluate.load` for "triplet_f1" or "aspect_accuracy"."""
    names = sorted(file.stem for file in Path(__file__).parent.glob("[!_]*.py"))
    if name not in names:
        raise ValueError(f"There is no metric {name!r}. Choose from: {', '.join(names)}.")
    return str(Path(__file__).with_name(f"{name}.py"))
