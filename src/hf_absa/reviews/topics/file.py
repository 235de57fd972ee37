"""topics.yaml: each topic's name, with examples of what belongs to it."""

from collections.abc import Iterator
from pathlib import Path

import yaml

from hf_absa.data.tables import read_text
from hf_absa.reviews.topics.terms import term
from hf_absa.reviews.topics.themes import OTHER, OVERALL, Topics

TOPICS_VERSION = 1
_MOST_PHRASES = 20_000
_HEADING = """\
# Rename, merge, add or delete topics and move their examples, then run: hf-absa report FOLDER
# An aspect that is not listed goes to the topic it is closest to, or to "other".
"""
_FORM = "Write each topic as `name: [example, example]`, or as `- name`."


def topics_text(topics: Topics) -> str:
    content = {
        "version": TOPICS_VERSION,
        "topics": {name: list(examples) for name, examples in topics.items()},
    }
    return _HEADING + yaml.safe_dump(
        content, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100
    )


def read_topics_file(path: Path) -> dict[str, list[str]]:
    """Reads YAML's nodes, not its values: `no` and `4.0` stay text, and a repeated name loses nothing."""
    content = read_text(path).expandtabs(2)
    try:
        root = yaml.compose(content, yaml.BaseLoader)
        if isinstance(root, yaml.ScalarNode):  # bare names, one a line
            lines = (line.strip() for line in content.splitlines())
            return checked({line: [] for line in lines if line and not line.startswith("#")})
        topics: dict[str, list[str]] = {}
        for name, examples in _entries(_body(root)):
            topics.setdefault(name, []).extend(examples)
        return checked(topics)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ValueError(f"{path}, line {line}: {error.problem}. {_FORM}") from None
    except (ValueError, yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"{path}: {error}") from None


def checked(topics: Topics) -> dict[str, list[str]]:
    if sum(map(len, topics.values())) + len(topics) > _MOST_PHRASES:
        raise ValueError(f"topics can have up to {_MOST_PHRASES:,} names and examples. List fewer.")
    places: dict[str, str] = {}
    for name, examples in topics.items():
        if not name.strip():
            raise ValueError(f"a topic has no name. {_FORM}")
        for example in examples:
            if (first := places.setdefault(term(example), name)) != name:
                raise ValueError(f"{example!r} is listed under both {first!r} and {name!r}. Keep it in one.")
    own = {OVERALL: OVERALL, OTHER: OTHER}  # these two always exist, in any letter case
    return {own.get(name.lower(), name): list(examples) for name, examples in topics.items()}


def _body(root: yaml.Node | None) -> yaml.Node:
    if root is None:
        raise ValueError(f"it names no topics. {_FORM}")
    fields = _fields(root)
    if "topics" not in fields:
        return root
    if "version" in fields and fields["version"].value != str(TOPICS_VERSION):
        raise ValueError(f"this release reads topics of version {TOPICS_VERSION}. Upgrade hf-absa.")
    if len(root.value) > 1 + ("version" in fields):
        raise ValueError("a topic stands outside `topics:`. Indent it like the others.")
    return fields["topics"]


def _entries(node: yaml.Node) -> Iterator[tuple[str, list[str]]]:
    fields = _fields(node)
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _entries(item)
    elif "name" in fields and set(fields) <= {"name", "examples"}:
        yield _text(fields["name"]), _examples(fields.get("examples"))
    elif isinstance(node, yaml.MappingNode):
        yield from ((_text(name), _examples(examples)) for name, examples in node.value)
    elif node.value:
        yield _text(node), []


def _examples(node: yaml.Node | None) -> list[str]:
    if node is None or node.value in ("null", "~"):
        return []
    if list(fields := _fields(node)) == ["examples"]:
        return _examples(fields["examples"])
    listed = map(_text, node.value) if isinstance(node, yaml.SequenceNode) else _text(node).split(",")
    return [example.strip() for example in listed if example.strip()]


def _fields(node: yaml.Node) -> dict[str, yaml.Node]:
    is_mapping = isinstance(node, yaml.MappingNode)
    return {_text(key).lower(): value for key, value in node.value} if is_mapping else {}


def _text(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise ValueError(f"line {node.start_mark.line + 1} is nested too deep. {_FORM}")
    return node.value.strip()
