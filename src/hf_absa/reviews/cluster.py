"""Runs a job's chunks on Ray Data. The input and the results stay on the machine that starts the job."""

import json
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any
from unittest import mock

import pyarrow

from hf_absa.reviews.analyser import Analyser, ModelChoice, Outcome
from hf_absa.reviews.job import Runner
from hf_absa.reviews.store import Chunk


class Worker:
    """Chunks travel as JSON, so that Ray never has to guess the type of a finding's empty fields."""

    def __init__(self, choice: ModelChoice) -> None:
        self.choice = choice

    @cached_property
    def analyse(self) -> Analyser:
        """Loaded at the first chunk, where a failure stops the job. Ray would retry a constructor."""
        return Analyser(self.choice)

    def __call__(self, batch: pyarrow.Table) -> pyarrow.Table:
        outcomes = [json.dumps(self.analyse(json.loads(chunk)[1])) for chunk in batch["chunk"].to_pylist()]
        return batch.append_column("outcomes", pyarrow.array(outcomes))


def on_ray(choice: ModelChoice, workers: int, address: str | None = None) -> Runner:
    """Without an address, Ray is started on this machine for the job, and listens on loopback only."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if address is None:
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on any system, this means loopback
        # At Ray's own low priority, workers all but stop on a busy machine.
        os.environ.setdefault("RAY_worker_niceness", "0")
    try:
        import ray.data  # noqa: F401
    except ImportError:
        raise ImportError('Running on Ray needs its extra: pip install ".[ray]"') from None
    return partial(_run, choice, workers, address)


def _run(
    choice: ModelChoice, workers: int, address: str | None, chunks: Iterable[Chunk]
) -> Iterator[tuple[Chunk, list[Outcome]]]:
    with _connected(workers, address) as ray:
        # Ray spills these to disk when its memory is full.
        blocks = [ray.put(pyarrow.table({"chunk": [json.dumps(chunk)]})) for chunk in chunks]
        results = ray.data.from_arrow_refs(blocks).map_batches(
            Worker,
            fn_constructor_args=(choice,),
            batch_size=None,
            batch_format="pyarrow",
            compute=ray.data.ActorPoolStrategy(size=workers),
            num_cpus=1,
            num_gpus=int(str(choice.device).startswith("cuda")),
        )
        try:
            for batch in results.iter_batches(batch_size=None, batch_format="pyarrow"):
                for result in batch.to_pylist():
                    yield (
                        json.loads(result["chunk"]),
                        [Outcome(*each) for each in json.loads(result["outcomes"])],
                    )
        except ray.exceptions.RayError as error:
            raise OSError(f"A Ray worker failed: {str(error).strip().splitlines()[-1]}") from error


@contextmanager
def _connected(workers: int, address: str | None) -> Iterator[Any]:
    import ray.data

    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    if address:
        ray.init(address, **quiet)
    else:
        # Even with usage reporting off, Ray's API server asks the clouds' metadata services where it runs.
        # The job needs nothing of that server, and Ray has no setting to leave it out.
        with mock.patch("ray._private.node.Node.start_api_server"):
            ray.init(
                "local", num_cpus=workers, include_dashboard=False, _node_ip_address="127.0.0.1", **quiet
            )
    ray.data.DataContext.get_current().enable_progress_bars = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    try:
        yield ray
    finally:
        ray.shutdown()
