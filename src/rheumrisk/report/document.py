"""A study's sections, rendered once. The page, the workbook and the manuscript are views of them."""

from collections.abc import Iterator
from dataclasses import dataclass

import jinja2
from lxml.html import HtmlElement
from markupsafe import Markup

from rheumrisk.analyses import analyses_of
from rheumrisk.presentation.printed import with_values
from rheumrisk.presentation.results import ReportData
from rheumrisk.report.contents import model_names, sections_of
from rheumrisk.report.environment import study_environment
from rheumrisk.report.exhibits import number_exhibits
from rheumrisk.report.markup import has_class, inner_html, parsed, words
from rheumrisk.report.references import known_references, number_citations
from rheumrisk.study import Study

# Each of an analysis's lists of findings, and the kind of an item in it that has no class.
FINDINGS = {"warnings": "answer", "findings": "answer", "caveats": "caveat"}


@dataclass(frozen=True)
class Part:
    """A section: its name in the menu, its heading, and the rest."""

    id: str
    name: str
    heading: str
    body: HtmlElement
    analysis: str = ""
    appendix: bool = False

    @property
    def html(self) -> Markup:
        return inner_html(self.body)

    @property
    def labels(self) -> list[str]:
        """Those of its tables and figures, such as "Table S2"."""
        return self.body.xpath(".//figure/@data-label")


@dataclass(frozen=True)
class Finding:
    """Its kind is `answer`, `population` or `caveat`."""

    analysis: str
    kind: str
    item: HtmlElement

    @property
    def html(self) -> Markup:
        return inner_html(self.item)

    @property
    def is_warning(self) -> bool:
        return has_class(self.item, "warning")

    @property
    def is_page_only(self) -> bool:
        return has_class(self.item, "page-only")


class Document:
    """Everything that a study says, with its tables, figures and references numbered."""

    def __init__(self, study: Study, results: ReportData) -> None:
        self.simulated = results.simulated
        self.withholds = results.withholds
        self._environment = study_environment(study, results)
        analyses = list(analyses_of(study))
        with with_values("shareable" if results.withholds else "full"):
            self.title = words(self._rendered(*(f"{n}/title.html" for n in analyses), "title.html"))
            self.findings = list(self._findings(analyses))
            own = [
                self._part(section.id, section.title, name, section.appendix)
                for name, section in sections_of(study)
            ]
            self.sections = [part for part in own if not part.appendix]
            equation = [self._part("equation", "Equation", "", True)] if model_names(study) else []
            self.appendices = [*equation, *(part for part in own if part.appendix)]
            self.methods = self._part("methods", "Methods")
            self.provenance = self._part("provenance", "Provenance", "", True)
        parts = [*self.sections, *self.appendices, self.provenance]
        number_exhibits((part.body, part.appendix) for part in parts)
        texts = [self.methods.body, *(e.item for e in self.findings), *(e.body for e in parts)]
        self.references = number_citations(texts, known_references(analyses))

    def render(self, template: str, **values: object) -> str:
        """A template that arranges the parts."""
        return self._environment.get_template(template).render(document=self, **values)

    def findings_of(self, kind: str) -> list[Finding]:
        return [each for each in self.findings if each.kind == kind]

    def _rendered(self, *templates: str) -> HtmlElement:
        """The first of these that exists, or nothing."""
        try:
            template = self._environment.select_template(templates)
        except jinja2.TemplatesNotFound:
            return parsed("")
        return parsed(template.render())

    def _part(self, id: str, name: str, analysis: str = "", appendix: bool = False) -> Part:
        template = self._environment.get_template(f"{analysis}/{id}.html".removeprefix("/"))
        body = parsed(template.render())
        heading = body.find("h2")
        heading.drop_tree()
        return Part(id, name, words(heading), body, analysis, appendix)

    def _findings(self, analyses: list[str]) -> Iterator[Finding]:
        lists = [(name, f"{name}/{file}", FINDINGS[file]) for file in FINDINGS for name in analyses]
        for analysis, template, usual in [*lists, ("", "caveats", "caveat")]:
            for item in self._rendered(f"{template}.html").iterchildren("li"):
                kinds = (each for each in ("population", "caveat") if has_class(item, each))
                yield Finding(analysis, next(kinds, usual), item)
