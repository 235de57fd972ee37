"""Timing that every worker shares. It needs only PyTorch, because the peers have their own environments."""

import json
import re
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Any


def seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def per_second(run: Callable[[Sequence], Any], items: Sequence) -> float:
    """Warm, and the median of three passes over different thirds, so that no cache of results can help."""
    run(items[:8])
    return median(len(part) / seconds(lambda: run(part)) for part in (items[8 + at :: 3] for at in range(3)))  # noqa: B023


def milliseconds_for_one(run: Callable[[Any], Any], items: Sequence) -> float:
    return 1000 * median(seconds(lambda: run(item)) for item in items[:30])  # noqa: B023


def trained_per_second(train: Callable[[], Any], batch_size: int) -> float:
    """From the first optimiser step of one epoch to the last, which leaves out set-up and evaluation."""
    from torch.optim.optimizer import register_optimizer_step_post_hook

    moments: list[float] = []
    register_optimizer_step_post_hook(lambda *_: moments.append(time.perf_counter()))
    train()
    return batch_size * (len(moments) - 1) / (moments[-1] - moments[0])


def serve(jobs: dict[str, Any]) -> None:
    result = jobs[sys.argv[1]](**json.loads(Path("inputs.json").read_text()))
    # `getrusage` would report the parent's peak, if that is higher.
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    Path("result.json").write_text(json.dumps(result | {"peak_gb": int(peak[1]) * 1024 / 1e9}))
