"""A survey's people, their outcome, their weights and their description."""

import math
from collections.abc import Sequence

import pandas as pd

from rheumrisk.cohort.checks import require_yes_or_no
from rheumrisk.cohort.continuous_outcome import continuous_outcome_words, with_continuous_outcome
from rheumrisk.cohort.derivation import derive
from rheumrisk.cohort.formula_notes import definitions_in_words
from rheumrisk.cohort.inclusion import AgeAndSex, apply_rules
from rheumrisk.cohort.leakage import check_leakage, shared_inputs_note
from rheumrisk.cohort.nhanes_follow_up import death_words, with_deaths
from rheumrisk.cohort.nhanes_population import ADULT, Population, rules_of_the_question
from rheumrisk.cohort.populations import Exclusion
from rheumrisk.cohort.scope import with_scopes
from rheumrisk.cohort.selection import Intake
from rheumrisk.cohort.settings import CohortDefinition
from rheumrisk.errors import StudyError
from rheumrisk.formulas.definitions import with_derived
from rheumrisk.formulas.dependencies import needed_for, raw_inputs
from rheumrisk.nhanes.catalogue import Catalogue
from rheumrisk.nhanes.instruments import bridge_instruments
from rheumrisk.nhanes.mortality import DIED
from rheumrisk.nhanes.outcome_definitions import OutcomeDefinition
from rheumrisk.nhanes.weights import require_everyone_eligible, with_survey_weights
from rheumrisk.variables import Description, Variable


def nhanes_intake(
    survey: pd.DataFrame,
    known: Catalogue,
    definition: CohortDefinition,
    external_cycles: list[str],
    simulated: bool,
    subgroups: Sequence[str] = (),
) -> Intake:
    people, changes = bridge_instruments(survey, known, external_cycles)
    people["external"] = people.cycle.isin(external_cycles)
    defined, derived = known.outcomes.get(definition.outcome), definition.derived
    death = known.deaths.get(definition.outcome) if definition.follow_up else None
    parts = defined.concepts if defined else [] if death else [definition.outcome]
    names = needed_for([*parts, *definition.analysed, *definition.rule_inputs, *subgroups], derived)

    # The outcome may be made from variables whose limits depend on its youngest age.
    variables = _variables(known, definition, names, 0)
    faults = derive(people, variables.values())
    inclusion = apply_rules(people, definition.include, variables)
    if not (defined or death) and (
        implied := rules_of_the_question(people, definition.outcome, inclusion.met)
    ):
        inclusion = apply_rules(people, [*definition.include, *implied], variables)
    limits = AgeAndSex.of(inclusion.rules)
    if death:
        defined = OutcomeDefinition(label=death.label, minimum_age=ADULT, any={DIED: [1]})
    elif not (defined or definition.is_continuous):
        require_yes_or_no(variables[definition.outcome])
    outcome = defined or _outcome_of_one_variable(variables[definition.outcome], people, limits)
    unfollowed: list[Exclusion] = []
    if death:
        people, unfollowed = with_deaths(people, death)
    elif definition.is_continuous:
        people = with_continuous_outcome(people, variables[definition.outcome])
    else:
        outcome.check_conditions(definition.outcome, variables)
        people["group"] = outcome.assign(people)
        is_case = people.group.isin(outcome.named("case"))
        people["case"] = is_case.astype("Int8").where(
            is_case | people.group.isin(outcome.named("control"))
        )
    variables = _variables(known, definition, names, outcome.youngest)
    first = _too_young(people, outcome) + inclusion.exclusions
    youngest = int(max(outcome.youngest, limits.youngest))
    require_everyone_eligible(people[inclusion.met & (people.age >= youngest)])
    people, outside_subsample = with_survey_weights(people, known, youngest)
    if outside_subsample is not None:
        first.append(Exclusion("subsample", "Not in the subsample", outside_subsample))
    first += unfollowed or [Exclusion("outcome", "No answer on the outcome", people.group == "")]

    wanted = definition.controls or outcome.named("control")
    unwanted = [name for name in outcome.named("control") if name not in wanted]
    last = [
        Exclusion(kind, f"Has {outcome.all_groups[name].label}", people.group == name)
        for kind, groups in (("uncertain", outcome.named("uncertain")), ("controls", unwanted))
        for name in groups
    ]

    def either(groups: list[str]) -> str:
        return " or ".join(outcome.all_groups[group].label for group in groups)

    inside = inclusion.met & (people.age >= youngest) & ~people.external
    population = Population(people[inside], youngest, limits)
    cycles = [cycle for cycle in known.cycles if cycle not in external_cycles]
    asked = raw_inputs(definition.predictors, derived)
    gates = {gate: None for name in asked for gate in known.concepts[name].asked_if}
    sharing = check_leakage(
        parts, definition.analysed, derived, lambda n: known.concepts[n].columns
    )
    about = Description(
        predictors=[variables[name] for name in definition.predictors],
        also_read=[variables[name] for name in definition.also_read],
        source=f"{'a simulated survey' if simulated else 'NHANES'} {_span(cycles)}",
        outcome=outcome.label,
        cases=either(outcome.named("case")),
        controls=either(wanted),
        all_controls=either(outcome.named("control")),
        uncertain=either(outcome.named("uncertain")),
        population=population.words(simulated),
        inclusion=inclusion.rules,
        definitions=definitions_in_words(names, derived),
        formula_notes=shared_inputs_note([variables[name].label for name in sharing]),
        external=_span(external_cycles),
        id_header="SEQN",
        screening=[variables[name] for name in gates if name not in asked],
        instrument_changes=changes.among_own_cycles,
        external_instrument_changes=changes.in_external_cycles,
        bridged=changes.bridged,
        subgroups=population.subgroups(subgroups, variables),
        adjusted_for=population.adjusted_for(variables),
        unused_cycles=known.unused_cycles,
        imputes=definition.missing == "impute",
        simulated=simulated,
    )
    if definition.is_continuous:
        unit = variables[definition.outcome].unit
        about = about.model_copy(update=continuous_outcome_words(outcome.label, unit))
    if death:
        about = about.model_copy(update=death_words(death, definition.horizons))
    return Intake(people, about, first, last, faults=faults + inclusion.faults)


def _variables(
    known: Catalogue, definition: CohortDefinition, names: list[str], youngest: int
) -> dict[str, Variable]:
    """Whatever was read, and the derived variables among `names`."""
    asked = raw_inputs(definition.predictors, definition.derived)

    def variable(name: str) -> Variable:
        concept = known.concepts[name]
        found = concept.variable(name)
        limits = (youngest >= ADULT and concept.adult_limits) or found.limits
        if name == "age" and limits:
            limits = youngest, limits[1]
        also = {n: least for n, least in concept.also_asked_if.items() if n in asked}
        update = {"limits": limits, "asked_if": concept.asked_if | also}
        return found.model_copy(update=update | {"value_labels": _cdc_codes(known, found)})

    variables = with_derived(map(variable, known.concepts), names, definition.derived)
    return {each.name: each for each in with_scopes(list(variables.values()), definition.only_for)}


def _cdc_codes(known: Catalogue, variable: Variable) -> dict[str, str]:
    """A factor under CDC's name may be tested, or given, by CDC's codes, if every cycle agrees."""
    concept = known.concepts[variable.name]
    if not variable.levels or concept.columns != [variable.name]:
        return {}
    pairs = {pair for cycle in known.cycles for pair in concept.coding(cycle).codes.items()}
    labels = {str(code): variable.levels[str(level)] for code, level in sorted(pairs, key=str)}
    return labels if len(labels) == len(pairs) else {}


def _outcome_of_one_variable(
    variable: Variable, people: pd.DataFrame, limits: AgeAndSex
) -> OutcomeDefinition:
    """It is about adults, unless a rule gives a youngest age or keeps only children."""
    minimum_age = ADULT if limits.oldest >= ADULT else 0
    if limits.youngest > -math.inf:
        minimum_age = int(min(max(limits.youngest, 0), ADULT))
    ages = people.age[people[variable.name].notna()]
    if ages.empty:
        raise StudyError(f"outcome: '{variable.name}' is missing for everyone.")
    # A label starts a sentence in a table, but here it follows "Risk of".
    label = variable.label
    label = label[0].lower() + label[1:] if label.split()[0][1:].islower() else label
    return OutcomeDefinition(
        label=label, minimum_age=minimum_age, asked_from=int(ages.min()), any={variable.name: [1]}
    )


def _too_young(people: pd.DataFrame, outcome: OutcomeDefinition) -> list[Exclusion]:
    steps = [Exclusion("age", f"Under {outcome.minimum_age}", people.age < outcome.minimum_age)]
    if (youngest := outcome.youngest) > outcome.minimum_age:
        steps.append(Exclusion("age", f"Under {youngest}, so not asked", people.age < youngest))
    return steps


def _span(cycles: list[str]) -> str:
    """Consecutive cycles as one span of years, such as 2007–2016."""
    spans: list[list[int]] = []
    for first, last in (map(int, cycle.split("-")) for cycle in sorted(cycles)):
        if spans and spans[-1][1] + 1 == first:
            spans[-1][1] = last
        else:
            spans.append([first, last])
    return ", ".join(f"{first}–{last}" for first, last in spans)
