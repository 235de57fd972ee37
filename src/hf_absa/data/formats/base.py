"""What a label format provides."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeVar

from hf_absa.data.examples import Example

Result = TypeVar("Result")
# Records, each with the number of the line on which it starts. A broken one comes as its `ValueError`.
Records = Iterable[tuple[int, Any]]
Examples = list[tuple[int, Example]]
_SAMPLE_RECORDS = 20


@dataclass
class Report:
    """What reading a file met: bad records by number, and counts of what a rule leaves out."""

    problems: list[tuple[int, str]] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)

    def each(self, records: Records, step: Callable[[Any], Result | None]) -> list[tuple[int, Result]]:
        """Applies `step`, which raises for a bad record and returns None for one that it has counted."""
        results = []
        for number, record in records:
            try:
                if isinstance(record, ValueError):
                    raise record
                if (result := step(record)) is not None:
                    results.append((number, result))
            except ValueError as error:
                self.problems.append((number, str(error)))
            except KeyError as error:
                self.problems.append((number, f"the record has no {error}"))
            except (TypeError, AttributeError, IndexError) as error:
                self.problems.append((number, f"a part of the record has the wrong shape ({error})"))
        return results

    def leave_out(self, reason: str, count: int = 1) -> None:
        if count:
            self.left_out[reason] += count


@dataclass(frozen=True)
class Format:
    """`recognises` looks at one record, and `read` takes them all."""

    name: str
    recognises: Callable[[Any], bool]
    read: Callable[[Records, Report], Examples]
    one_aspect_per_record: bool = False

    def fits(self, records: Records) -> bool:
        """Whether the first record, or most of the first few, look like this format."""
        alike = [self.recognises(record) for _, record in islice(records, _SAMPLE_RECORDS)]
        return bool(alike) and (alike[0] or 2 * sum(alike) >= len(alike))


def one_by_one(read: Callable[[Any, Report], Example]) -> Callable[[Records, Report], Examples]:
    """For a format whose records each stand alone."""
    return lambda records, report: report.each(records, lambda record: read(record, report))


def has_keys(*keys: str) -> Callable[[Any], bool]:
    return lambda record: all(key in record for key in keys)


def filled_lines(content: str) -> Iterator[tuple[int, str]]:
    # Not `splitlines`, which would also break at characters such as U+2028 inside a review.
    return ((number, line) for number, line in enumerate(content.split("\n"), start=1) if line.strip())
