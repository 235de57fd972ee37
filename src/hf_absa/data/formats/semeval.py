"""SemEval-2014 XML (also MAMS), and SemEval-2015 and 2016 XML."""

import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from hf_absa.data.examples import Annotation, Example, read_label
from hf_absa.data.formats.base import Examples, Format, Records, Report
from hf_absa.data.offsets import checked_span

_TAGS = ("sentence", "Review")


def is_semeval(content: str) -> bool:
    return content.lstrip().startswith("<") and bool(re.search(r"<sentence[\s>]", content))


def elements(content: str) -> Records:
    """The sentences and the reviews. ElementTree's own parser forgets line numbers."""
    parser, builder = expat.ParserCreate("utf-8"), TreeBuilder()
    document = content.lstrip()
    lines_above = content.count("\n", 0, len(content) - len(document))
    found: list[tuple[int, Element]] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = builder.start(tag, attributes)
        if tag in _TAGS:
            found.append((lines_above + parser.CurrentLineNumber, element))

    parser.StartElementHandler, parser.EndElementHandler = start, builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(document, True)
    except expat.ExpatError as error:
        return [(lines_above + error.lineno, ValueError(f"not valid XML: {expat.ErrorString(error.code)}"))]
    return found


def _read_all(records: Records, report: Report) -> Examples:
    return report.each(records, lambda element: _read(element, report))


def _read(element: Element, report: Report) -> Example | None:
    if element.tag == "Review":
        report.leave_out("opinions about a whole review", len(element.findall("Opinions/Opinion")))
        return None
    if element.find(".//sentence") is not None:
        raise ValueError("the sentence holds another <sentence>")
    if element.get("OutOfScope", "").lower() == "true" and element.find("Opinions/Opinion") is None:
        report.leave_out("sentences marked OutOfScope, which nobody labelled")
        return None
    if (text_element := element.find("text")) is None:
        raise ValueError("the sentence has no <text>")
    text = "".join(text_element.itertext())
    report.leave_out("aspect categories, which mark no words", len(element.findall(".//aspectCategory")))
    labelled = (*element.iter("aspectTerm"), *element.iter("Opinion"))
    return Example(text, tuple(_annotation(text, item) for item in labelled))


def _annotation(text: str, element: Element) -> Annotation:
    given = element.attrib
    term = given["term"] if element.tag == "aspectTerm" else given.get("target", "NULL")
    is_implicit = element.tag == "Opinion" and term == "NULL"
    aspect = None if is_implicit else checked_span(text, given["from"], given["to"], term)
    return Annotation(aspect, None, read_label(given["polarity"]))


SEMEVAL = Format("SemEval XML", lambda element: element.tag in _TAGS, _read_all)
