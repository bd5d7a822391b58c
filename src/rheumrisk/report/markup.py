"""Rendered templates as trees of elements, and back."""

import re
from html import escape

import lxml.html
from lxml.html import HtmlElement
from markupsafe import Markup

# XML, and so Word and Excel, cannot hold these.
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Only a table's cells need their numbers' values.
_BODY_OR_VALUE = re.compile(r"(<tbody>.*?</tbody>)|</?data\b[^>]*>", re.DOTALL)


def parsed(html: str) -> HtmlElement:
    """An element that holds all of a template's output."""
    html = _BODY_OR_VALUE.sub(lambda found: found[1] or "", _CONTROL_CHARACTERS.sub(" ", html))
    parser = lxml.html.HTMLParser(huge_tree=True)
    return lxml.html.fragment_fromstring(f"<div>{html}</div>", parser=parser)


def inner_html(element: HtmlElement) -> Markup:
    children = (lxml.html.tostring(child, encoding="unicode") for child in element)
    return Markup(escape(element.text or "") + "".join(children))


def plain_spaces(text: str) -> str:
    """White space as a browser shows it. An em space, which indents a row, is kept."""
    return re.sub(r"[ \t\r\n]+", " ", text)


def words(element: HtmlElement) -> str:
    return plain_spaces(element.text_content()).strip(" ")


def has_class(element: HtmlElement, name: str) -> bool:
    return name in element.get("class", "").split()
