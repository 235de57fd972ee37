"""Runs a worker script in the environment of the tool that it measures, without a network."""

import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from typing import Any

import torch

WORKERS = Path(__file__).parent / "workers"
REQUIREMENTS = {"pyabsa": ["pyabsa==2.4.2", "update-checker<1"], "setfit": ["setfit[absa]==1.2.0"]}


def python_for(tool: str, folder: Path) -> str:
    """Makes the peer's environment at first use, with the same PyTorch as ours."""
    if tool not in REQUIREMENTS:
        return sys.executable
    python, ready = str(folder / tool / "bin" / "python"), folder / tool / "ready"
    if not ready.exists():
        venv.create(folder / tool, with_pip=True)
        for packages in ([f"torch=={torch.__version__.split('+')[0]}"], REQUIREMENTS[tool]):
            subprocess.run([python, "-m", "pip", "install", "-q", *packages], check=True)
        ready.touch()
    if not list((folder / tool).glob("lib/*/site-packages/en_core_web_sm")):
        subprocess.run([python, "-m", "spacy", "download", "en_core_web_sm"], check=True)
    return python


def run_worker(tool: str, job: str, folder: Path, **inputs: Any) -> dict[str, Any]:
    """Calls the function `job` of `workers/run_TOOL.py`, in a process of its own."""
    scratch = folder / f"{tool}-files"
    scratch.mkdir(parents=True, exist_ok=True)
    (scratch / "inputs.json").write_text(json.dumps(inputs))
    offline = ["unshare", "--map-root-user", "--net"] if shutil.which("unshare") else []
    command = [*offline, python_for(tool, folder), str(WORKERS.resolve() / f"run_{tool}.py"), job]
    environment = os.environ | {"HF_HUB_OFFLINE": "1"}
    done = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{tool} {job} failed:\n{done.stderr[-3000:]}")
    result = json.loads((scratch / "result.json").read_text())
    print(tool, job, {name: value for name, value in result.items() if isinstance(value, float)}, flush=True)
    return result
