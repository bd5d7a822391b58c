"""Estimated gaps, missingness indicators and pairwise interactions, against a known truth."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from ward_study import PATIENT, UNTESTED, VARIABLES, about, fit, save, ward, ward_model

from rheumrisk import predict_table
from rheumrisk.analyses.prediction.recommended import held_out_risks
from rheumrisk.analyses.prediction.report import notable_indicators
from rheumrisk.analyses.prediction.stability import risk_stability
from rheumrisk.analyses.prediction.terms import model_terms
from rheumrisk.errors import StudyError
from rheumrisk.estimation.linear_predictor import log_odds
from rheumrisk.features.basis import famd_basis, terms_basis
from rheumrisk.features.splines import curvature
from rheumrisk.models.saved import SavedModel
from rheumrisk.models.small_cells import with_round_scales
from rheumrisk.presentation.formats import MINUS
from rheumrisk.report.equation import equation_of

NEW = ward(4000, seed=99)


def error_of(model, people=NEW):
    return (model.log_odds(people) - people.truth).std()


def predicted(model=None, changes=None, **options):
    return predict_table(
        model or ward_model(), pd.DataFrame([PATIENT | (changes or {})]), **options
    )


def test_a_gap_gets_its_regression_on_the_others_but_the_papers_model_keeps_the_median():
    train, gaps = ward(3000), NEW[NEW.creatinine.isna()]
    filled = terms_basis(train, VARIABLES, estimate_gaps=True).encode(gaps)[:, 3]
    assert np.abs(filled - (90 + 13.5 * (gaps.urea - 6))).mean() < 0.8
    papers = famd_basis(train, VARIABLES, 2, None)[0]
    assert set(papers.encode(gaps)[:, 3]) == {train.creatinine.median()}
    assert not papers.indicators


def test_a_skewed_gap_is_not_filled_with_its_mean():
    train = ward(3000).assign(crp=lambda people: people.crp.mask(people.index % 3 == 0))
    filled = terms_basis(train, VARIABLES, estimate_gaps=True).encode(train[::3])[:, 1]
    # The log of the marker has a mean of 1. The marker's own mean is at a log of 1.85.
    assert np.log(filled).mean() == pytest.approx(1, abs=0.15)


def test_the_interval_of_a_skewed_blank_covers_the_risk_from_the_full_answers():
    model = ward_model()
    model = model.model_copy(update={"covariance": np.zeros_like(model.covariance).tolist()})
    people = NEW.dropna()
    found = predict_table(model, people.assign(crp=np.nan))
    full = pd.Series(expit(model.log_odds(people)), people.index)
    assert 0.92 < full.between(found.risk_low, found.risk_high).mean() < 0.98


@pytest.mark.parametrize("follow_up", [False, True])
def test_the_planted_interaction_and_indicator_are_found(follow_up):
    train = ward(3000, follow_up=follow_up)
    found = fit(train)
    assert ["walk"] in found.basis.indicators
    assert max(found.basis.pairs, key=lambda pair: pair[2])[:2] == (0, 5)
    assert error_of(found) < 0.7 * error_of(fit(train, "spline"))


def test_noise_gets_no_pairs_and_few_indicators():
    bases = [fit(ward(800, seed, interaction=0, untested=0)).basis for seed in range(10)]
    assert sum(bool(basis.pairs) for basis in bases) <= 1
    assert sum(len(basis.indicators) for basis in bases) <= 6


def test_a_few_wild_codes_barely_change_the_model_or_get_wild_risks():
    train = ward(2000)
    spoilt = train.assign(urea=train.urea.mask(train.index < 10, 9999))
    found = fit(spoilt)
    assert error_of(found) < 1.1 * error_of(fit(train))
    assert np.abs(found.log_odds(NEW.assign(crp=1e9))).max() < 10


def test_rounding_the_scales_changes_no_prediction_with_pairs():
    found = fit(ward(1500))
    basis, (mean,) = with_round_scales(found.basis, found.coefficients[None])
    assert basis.pairs
    assert log_odds(basis.transform(NEW), mean) == pytest.approx(found.log_odds(NEW), abs=1e-8)


@pytest.mark.parametrize("name", ["first_order", "spline_pairs"])
def test_the_saved_model_holds_nobodys_value_and_predicts_as_the_fit_does(name):
    train = ward(2500)
    model = ward_model() if name == "spline_pairs" else save(train, name)
    text = model.model_dump_json()
    numbers = np.array(re.findall(r"\d+\.\d+", text), dtype=float)
    assert not np.isin(train.loc[:, "age":"walk"], numbers).any()
    reread = SavedModel.model_validate_json(text)
    assert np.abs(reread.log_odds(NEW) - fit(train, name).log_odds(NEW)).mean() < 0.05


def test_an_indicator_of_too_few_people_is_not_saved():
    train = ward(700, untested=3)
    train["walk"] = train.walk.where(train.index < 100, train.walk.fillna(300))
    assert ["walk"] in fit(train, "first_order").basis.indicators
    assert ["walk"] not in save(train, "first_order", smallest=50).basis.indicators


@pytest.mark.parametrize("follow_up", [False, True])
def test_a_skipped_answer_does_not_get_the_risk_of_a_test_not_done(follow_up):
    model, blank = ward_model(follow_up), {"walk": np.nan}
    typical = predicted(model, {"walk": 300}).iloc[0]
    skipped = predicted(model, blank).iloc[0]
    not_done = predicted(model, blank, not_measured=["walk"]).iloc[0]
    assert skipped.risk == pytest.approx(typical.risk, abs=0.03)
    assert not_done.risk > skipped.risk + 0.03
    assert skipped.risk_low < typical.risk_low
    assert skipped.risk_high == pytest.approx(not_done.risk_high)
    assert "never measured" in skipped.note
    assert "taken as not measured" in not_done.note
    validated = model.log_odds(pd.DataFrame([PATIENT | blank])).item()
    assert not_done.risk == pytest.approx(expit(validated))
    assert predicted(model, not_measured="all").equals(predicted(model))


def test_an_unknown_name_for_what_was_not_measured_is_refused():
    with pytest.raises(StudyError, match="walk"):
        predicted(not_measured=["wallk"])


def test_a_contribution_is_the_odds_ratio_against_the_typical_answer():
    found = predicted(changes={"walk": np.nan}, not_measured="all", explain=3).iloc[0]
    ratios = {found[f"contribution_{n}"]: found[f"contribution_{n}_ratio"] for n in (1, 2, 3)}
    assert set(ratios) == {"Age", "Smoker", "Not measured: Walk"}
    assert list(ratios.values()) == sorted(ratios.values(), reverse=True)
    both = predict_table(ward_model(), pd.DataFrame([PATIENT, PATIENT | {"smoker": 0}]), explain=9)
    ratio = both.iloc[0].iloc[both.iloc[0].tolist().index("Smoker") + 1]
    assert np.log(ratio) == pytest.approx(logit(both.risk[0]) - logit(both.risk[1]))


def test_the_terms_show_the_truth_and_name_the_indicator():
    terms = model_terms(ward_model(), ward(2500), about())
    crp = terms[terms.term == "crp"]
    truth = (crp.value / ward_model().basis.fill["crp"]) ** (0.6 / 1.3)
    assert truth.between(crp.ratio_low, crp.ratio_high).mean() > 0.8
    lines = terms[terms.term == "age:smoker"].groupby("line")
    slopes = {line: 10 * np.polyfit(own.value, np.log(own.ratio), 1)[0] for line, own in lines}
    assert slopes == pytest.approx({"Smoker: no": 0.6, "Smoker: yes": 1.4}, abs=0.2)
    notable = notable_indicators(terms)
    assert notable.label.tolist() == ["Walk"]
    assert notable.ratio_low.item() < np.exp(UNTESTED) < notable.ratio_high.item()


def test_the_stability_is_the_spread_over_new_samples():
    def width(train):
        refits = [fit(train[train.index % 5 != k], "first_order").log_odds for k in range(5)]
        table = risk_stability(refits, NEW[:500], [], 5)
        return ((logit(table.risk_high) - logit(table.risk)) ** 2).mean()

    samples = [ward(600, seed) for seed in range(16)]
    spread = np.var([fit(each, "first_order").log_odds(NEW[:500]) for each in samples], 0, ddof=1)
    estimated = np.sqrt(np.mean([width(each) for each in samples[:4]])) / 1.96
    assert estimated == pytest.approx(np.sqrt(spread.mean()), rel=0.3)


def test_the_printed_equation_gives_the_models_log_odds():
    equation, person = equation_of(ward_model()), PATIENT | {"crp": 5000}
    x = ward_model().basis.encode(pd.DataFrame([person]))[0]
    known = {f"x{i + 1}": value for i, value in enumerate(x)} | {"asinh": np.arcsinh}

    def value_of(formula):
        formula = re.sub(r"s(\d)\((\w+)\)", r"s\1_\2", formula)
        return eval(formula.replace("×", "*").replace(MINUS, "-"), dict(known))

    for symbol, definition in equation.variables[len(x) :]:
        formula, _, knots = definition.partition(", with knots at ")
        known[symbol] = 0 if symbol.startswith("m") else value_of(formula)
        if knots:
            bends = curvature(np.array([known[symbol]]), list(map(value_of, knots.split(";"))))[0]
            known |= {f"s{number}_{symbol}": bend for number, bend in enumerate(bends, start=1)}
    total = sum(value_of(term.symbols) * term.coefficients[0] for term in equation.terms)
    assert total == pytest.approx(ward_model().log_odds(pd.DataFrame([person])).item(), abs=1e-4)


def test_a_matched_variable_has_no_contribution_and_no_term_of_its_own():
    matched = ward_model().model_copy(update={"relative_to": ["age"]})
    assert "Age" in predicted(explain=9).iloc[0].tolist()
    assert "Age" not in predicted(matched, explain=9).iloc[0].tolist()
    terms = set(model_terms(matched, ward(2500), about()).term)
    assert "age" not in terms
    assert "crp" in terms


def test_external_gaps_are_estimated_even_if_the_training_rows_had_none():
    saved, external = save(ward(1500).dropna(), "first_order"), NEW[NEW.creatinine.isna()][:200]
    found = held_out_risks(saved, {}, external.assign(fold=0), []).log_odds
    assert found.to_numpy() == pytest.approx(logit(predict_table(saved, external).risk), abs=0.01)
