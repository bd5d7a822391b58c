"""The manuscript's outline: the document's parts in a paper's order, around the author's gaps."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import groupby

from lxml.html import HtmlElement

from rheumrisk.presentation.formats import listed
from rheumrisk.report.checklists import fill_checklists
from rheumrisk.report.document import Document
from rheumrisk.report.exhibits import footnotes_of, label_exhibit
from rheumrisk.report.markup import parsed


def draft_manuscript(document: Document) -> HtmlElement:
    """Its headings start at h1, which is a part of the paper, such as Methods."""
    manuscript = parsed(document.render("manuscript.html", cited=cited))
    for element in manuscript.find_class("page-only"):
        element.drop_tree()
    for heading in manuscript.xpath(".//*[@id='methods']//h3"):
        heading.tag = "h2"
    for section in manuscript.find_class("results"):
        if moved := list(_supplementary(section)):
            supplement = manuscript.get_element_by_id("supplement")
            supplement.append(deepcopy(section.find("h2")))
            for element in moved:
                element.drop_tree()
                element.tail = None
                supplement.append(element)
    return manuscript


def draft_checklists(document: Document, manuscript: HtmlElement) -> HtmlElement:
    checklists = fill_checklists(manuscript)
    body = parsed(document.render("checklists.html", checklists=checklists))
    for exhibit, checklist in zip(body.iter("figure"), checklists, strict=True):
        label_exhibit(exhibit, checklist.name)
    return body


def cited(labels: list[str]) -> str:
    """Labels as a sentence cites them: "Tables 1 and 2; Figure 1"."""
    pairs = sorted((label.split() for label in labels), key=lambda pair: pair[0], reverse=True)
    parts = []
    for kind, same in groupby(pairs, lambda pair: pair[0]):
        numbers = sorted((number for _, number in same), key=lambda each: each.startswith("S"))
        parts.append(f"{kind}{'s' * (len(numbers) > 1)} {listed(numbers)}")
    return "; ".join(parts)


def _supplementary(section: HtmlElement) -> Iterator[HtmlElement]:
    """Whatever is folded, and each long table with its footnotes."""
    for element in section.xpath(".//*[self::details or self::figure][not(ancestor::details)]"):
        if element.tag == "details":
            yield element
        elif element.get("data-place") == "supplement":
            yield from (element, *footnotes_of(element))
