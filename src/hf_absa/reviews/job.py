"""The job of `hf-absa analyze`: from a file to a folder of results, resuming where it stopped."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from hf_absa.data.tables import open_table
from hf_absa.reviews.analyser import Analyser, ModelChoice, Outcome, file_digest
from hf_absa.reviews.folder import (
    RESULTS,
    STORE,
    Summary,
    Wishes,
    opened_store,
    remove_results,
    write_results,
)
from hf_absa.reviews.source import Selection
from hf_absa.reviews.store import Chunk, Store

# Takes chunks, and gives each one back with its outcomes, in any order.
Runner = Callable[[Iterable[Chunk]], Iterator[tuple[Chunk, list[Outcome]]]]
# Told the characters done and the characters to do.
Progress = Callable[[int, int], None]
_DIFFERENCES = {"input": "another input", "model": "another model", "selection": "other columns or rows"}
logger = logging.getLogger(__name__)


def running_on(analyse: Analyser) -> Runner:
    return lambda chunks: ((chunk, analyse(chunk[1])) for chunk in chunks)


def in_this_process(choice: ModelChoice) -> Runner:
    return running_on(Analyser(choice))


@dataclass(frozen=True)
class Job:
    source: Path
    folder: Path
    selection: Selection = field(default_factory=Selection)
    model: ModelChoice = field(default_factory=ModelChoice)
    wishes: Wishes = field(default_factory=Wishes)
    encoding: str | None = None
    sheet: str | None = None
    overwrite: bool = False

    def run(
        self, progress: Progress | None = None, start: Callable[[ModelChoice], Runner] = in_this_process
    ) -> Summary:
        self._check_folder()
        table = open_table(self.source, self.encoding, self.sheet)
        selection = self.selection.settled(table)
        about = self._about(selection)
        # A new folder is made only once the model has loaded, so that a mistyped option leaves nothing.
        runner = None if (self.folder / STORE).exists() else start(self.model)
        self.folder.mkdir(parents=True, exist_ok=True)
        with opened_store(self.folder) as store:
            if self._is_new(store, about):
                runner = runner or start(self.model)
                remove_results(store, self.folder)
                store.begin(about, selection.reviews(table))
            elif waiting := store.remaining()[0]:
                logger.info(f"Resuming: {waiting:,} different texts are left.")
            del table  # a workbook is held in memory
            if store.remaining()[0]:
                _analyse(store, runner or start(self.model), progress or (lambda done, total: None))
            del runner  # and so is the model
            return write_results(store, self.folder, self.wishes)

    def _about(self, selection: Selection) -> dict[str, Any]:
        model = {
            "digest": self.model.digest(),
            "backend": self.model.backend,
            "aspects": [*self.model.aspects],
        }
        return {
            "title": self.wishes.title or self.source.name,
            "input": {"digest": file_digest(self.source), "encoding": self.encoding, "sheet": self.sheet},
            "selection": asdict(selection),
            "model": model,
        }

    def _check_folder(self) -> None:
        if self.folder.exists() and not self.folder.is_dir():
            raise ValueError(f"{self.folder} is a file. Give --output a folder.")
        results = [path for name in RESULTS if (path := self.folder / name).exists()]
        if any(path.samefile(self.source) for path in results):
            raise ValueError(f"The results would replace the input, {self.source}. Choose another --output.")
        if not (self.folder / STORE).exists():
            self._refuse_foreign_results()

    def _is_new(self, store: Store, about: dict[str, Any]) -> bool:
        if not store.about:
            self._refuse_foreign_results()
        elif not self.overwrite:
            for key, difference in _DIFFERENCES.items():
                if store.about[key] != about[key]:
                    self._refuse(f"a job with {difference}")
        return self.overwrite or not store.about

    def _refuse_foreign_results(self) -> None:
        for name in RESULTS:
            if (self.folder / name).exists() and not self.overwrite:
                self._refuse(name)

    def _refuse(self, held: str) -> None:
        raise ValueError(f"{self.folder} already holds {held}. Choose another --output, or add --overwrite.")


def _analyse(store: Store, runner: Runner, progress: Progress) -> None:
    done, total = 0, store.remaining()[1]
    progress(done, total)
    for (ids, texts), outcomes in runner(store.chunks()):
        store.save(ids, outcomes)
        done += sum(map(len, texts))
        progress(done, total)
