"""Reporting checklists. An item points to wherever the manuscript was marked as answering it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.resources import files

import yaml
from lxml.html import HtmlElement

from rheumrisk.report.markup import words


@dataclass(frozen=True)
class Item:
    """`drafted` are the places that answer it, and `gaps` those where the author must write."""

    number: str
    asks: str
    drafted: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Checklist:
    name: str
    purpose: str
    source: str
    items: list[Item]


def fill_checklists(manuscript: HtmlElement) -> list[Checklist]:
    """The checklists that the manuscript's analyses ask for."""
    text = (files("rheumrisk.report") / "checklists.yaml").read_text(encoding="utf-8")
    guidelines = yaml.safe_load(text)
    items = {
        key: {str(number): Item(str(number), asks) for number, asks in each["items"].items()}
        for key, each in guidelines.items()
    }
    for marker, place in _markers(manuscript):
        for name in filter(None, marker.get("data-items").split(",")):
            key, number = name.split()
            item = items[key][number]
            places = item.gaps if marker.tag == "mark" else item.drafted
            if place not in places:
                places.append(place)
    wanted = set(manuscript.xpath(".//@data-guideline"))
    return [
        Checklist(each["name"], each["purpose"], each["source"], list(items[key].values()))
        for key, each in guidelines.items()
        if key in wanted
    ]


def _markers(manuscript: HtmlElement) -> Iterator[tuple[HtmlElement, str]]:
    """Each marker, with its table or figure, or else the headings that it is under."""
    headings = ["Title"]
    for element in manuscript.xpath(".//h1 | .//h2 | .//*[@data-items]"):
        if element.tag == "h1":
            headings = [words(element)]
        elif element.tag == "h2":
            headings = [headings[0], words(element)]
        else:
            label = element.xpath("ancestor::figure/@data-label")
            yield element, label[0] if label else " > ".join(headings)
