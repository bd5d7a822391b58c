"""The catalogue's entries and CDC's own variables, as lines of text."""

import re

from rheumrisk.errors import StudyError, suggestion
from rheumrisk.nhanes.catalogue import Concept, catalogue
from rheumrisk.nhanes.index import index

INDENT = 30


def list_catalogue(word: str) -> list[str]:
    """Everything in the catalogue or, given some words, whatever in NHANES has all of them."""
    entries = _catalogue_entries()
    wanted = word.lower().split()
    found = [
        line
        for _, line, question in entries
        if all(each in f"{line} {question}".lower() for each in wanted)
    ]
    if not wanted:
        return [*found, "", "To search all of NHANES, give a word: rheumrisk variables ferritin"]
    if of_cdc := _search_index(wanted):
        found += [*[""] * bool(found), "By CDC's own names:", *map(_cdc_entry, of_cdc)]
    if not found:
        nearest = suggestion(word, [name for name, *_ in entries])
        advice = nearest if nearest.startswith("Did") else "Try a shorter word, or another."
        raise StudyError(f"Nothing in the catalogue or in NHANES mentions '{word}'. {advice}")
    return found


def _catalogue_entries() -> list[tuple[str, str, str]]:
    """Each entry's name, its lines, and the question that is searched too."""
    known = catalogue()
    entries = [
        (name, _lines(name, f"outcome: {outcome.label}"), "")
        for name, outcome in known.outcomes.items()
    ]
    linked = [name for name, cycle in known.cycles.items() if cycle.mortality]
    source = f"linked mortality files, {linked[0]} to {linked[-1]}; needs `follow_up`"
    entries += [
        (name, _lines(name, f"outcome: {death.label}", source), "survival")
        for name, death in known.deaths.items()
    ]
    entries += [
        (name, _concept_entry(name, concept), concept.question)
        for name, concept in known.concepts.items()
    ]
    for name, derived in known.derived.items():
        if name in known.outcomes and not known.outcomes[name].groups:
            continue
        label = (derived.label or name) + (f" ({derived.unit})" if derived.unit else "")
        formula = f"= {' '.join(derived.formula.split())}"
        entries.append((name, _lines(name, label, formula, derived.source), derived.question))
    return entries


def _concept_entry(name: str, concept: Concept) -> str:
    variable = concept.variable(name)
    cycles = [cycle for cycle in catalogue().cycles if cycle not in concept.absent]
    changed = {cycle for change in concept.changes for cycle in change["cycles"]}
    codings = map(concept.coding, dict.fromkeys(c if c in changed else "" for c in cycles))
    sources = dict.fromkeys(
        f"{each.table} {' '.join(each.columns)}{f', weight {each.weight}' if each.weight else ''}"
        for each in codings
    )
    values = ", ".join(variable.levels) or {"binary": "yes or no"}.get(variable.kind, variable.unit)
    return _lines(
        name,
        f"{variable.label}{f' ({values})' if values else ''}"
        f"{'' if concept.predictor else '; not a predictor'}",
        "; ".join(sources) + (f"; not in {', '.join(concept.absent)}" if concept.absent else ""),
    )


def _search_index(wanted: list[str]) -> list[str]:
    """Names with every word in the name or label or, failing any, in those of a table too."""
    labels, files = index().labels, index().files
    lacking = {
        name: [word for word in wanted if word not in f"{name} {label}".lower()]
        for name, label in labels.items()
    }
    of_table = {file: f"{file} {table.title}".lower() for file, table in index().tables.items()}
    found = [name for name in labels if not lacking[name]] or [
        name
        for name in labels
        if any(all(word in of_table[file] for word in lacking[name]) for file in files[name])
    ]
    return sorted(found, key=lambda name: ([name.lower()] != wanted, -len(files[name])))


def _cdc_entry(name: str) -> str:
    cycles: dict[str, list[str]] = {}
    for file in index().files[name]:
        table = index().tables[file]
        facts = [
            re.sub(r"^P_|_[B-JL]$", "", file) if table.cycle in catalogue().cycles else file,
            f"weight {table.weight}" if table.weight else "examination weight",
            *["several rows a person"] * table.several_rows,
            *["extra sample of smokers"] * table.extra_sample,
        ]
        cycles.setdefault(", ".join(facts), []).append(table.cycle)
    places = (f"{place}: {', '.join(each)}" for place, each in cycles.items())
    return _lines(name, index().labels[name], *places)


def _lines(name: str, first: str, *others: str) -> str:
    return "\n".join([f"{name:{INDENT}} {first}", *(f"{'':{INDENT}} {o}" for o in others if o)])
