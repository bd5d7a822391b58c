"""Numbered references, in the order in which they are first cited."""

from collections.abc import Iterable
from importlib.resources import files

import yaml
from lxml.html import HtmlElement


def known_references(analyses: Iterable[str]) -> dict[str, str]:
    """The report's own, and those in any analysis's references.yaml."""
    known: dict[str, str] = {}
    for package in ("report", *(f"analyses.{name}" for name in analyses)):
        if (path := files(f"rheumrisk.{package}") / "references.yaml").is_file():
            known |= yaml.safe_load(path.read_text(encoding="utf-8"))
    return known


def number_citations(sections: Iterable[HtmlElement], known: dict[str, str]) -> list[str]:
    """Write its numbers in each citation, and give the references that were cited."""
    numbers: dict[str, int] = {}
    for section in sections:
        for citation in section.iter("cite"):
            keys = citation.attrib.pop("data-keys").split()
            cited = sorted({numbers.setdefault(known[key], len(numbers) + 1) for key in keys})
            citation.text = f"[{', '.join(map(str, cited))}]"
    return list(numbers)
