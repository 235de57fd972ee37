"""SemEval-2014 XML (also MAMS), and SemEval-2015 and 2016 XML."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from hf_absa.data.examples import Annotation, Example, checked_span, read_label
from hf_absa.data.formats.base import Format, Records


def _records(content: str) -> Records:
    # ElementTree's own parser forgets line numbers.
    parser, builder = expat.ParserCreate("utf-8"), TreeBuilder()
    document = content.lstrip()
    lines_above = content.count("\n", 0, len(content) - len(document))
    sentences: list[tuple[int, Element]] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = builder.start(tag, attributes)
        if tag == "sentence":
            sentences.append((lines_above + parser.CurrentLineNumber, element))

    parser.StartElementHandler, parser.EndElementHandler = start, builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(document, True)
    except expat.ExpatError as error:
        return [(lines_above + error.lineno, ValueError(f"not valid XML: {expat.ErrorString(error.code)}"))]
    return sentences


def _read(sentence: Element) -> Example:
    if (text := sentence.findtext("text")) is None:
        raise ValueError("the sentence has no <text>")
    annotations = []
    for element in (*sentence.iter("aspectTerm"), *sentence.iter("Opinion")):
        term = element.get("term", element.get("target", "NULL"))
        aspect = None
        if element.tag == "aspectTerm" or term != "NULL":
            aspect = checked_span(text, int(element.attrib["from"]), int(element.attrib["to"]), term)
        annotations.append(Annotation(aspect, None, read_label(element.attrib["polarity"])))
    return Example(text, tuple(annotations))


SEMEVAL = Format("SemEval XML", lambda content: content.lstrip().startswith("<"), _records, _read)
