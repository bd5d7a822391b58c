"""A reader who follows the printed equation, by its own words, gets the saved model's risk."""

import re
from math import exp, prod

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from screening_study import PERSON, fitted_model
from test_saved_follow_up import imputing_model

from rheumrisk.presentation.formats import MINUS
from rheumrisk.report.environment import template_environment
from rheumrisk.report.equation import equation_of


def printed_tables(model):
    template = template_environment().get_template("equation.html")
    page = BeautifulSoup(
        template.render(equations={"model.json": equation_of(model)}), "html.parser"
    )
    return [
        [[cell.text.replace(MINUS, "-") for cell in row("td")] for row in body("tr")]
        for body in page("tbody")
    ]


def spline_term(x, knots, j):
    c = [(max(x - t, 0) / (knots[-1] - knots[0])) ** 3 for t in knots]
    w = (knots[-1] - knots[j - 1]) / (knots[-1] - knots[-2])
    return c[j - 1] - w * c[-2] + (w - 1) * c[-1]


def linear_predictors(model, person):
    variables, terms, *_ = printed_tables(model)
    x = dict(zip(dict(variables), model.basis.encode(person)[0], strict=True))

    def value(symbol):
        if spline := re.fullmatch(r"s(\d)\((\w+)\)", symbol):
            knots = dict(variables)[spline[2]].partition("with knots at ")[2].split(";")
            return spline_term(x[spline[2]], list(map(float, knots)), int(spline[1]))
        return 1 if symbol == "1" else x[symbol]

    values = [prod(map(value, term[1].split(" × "))) for term in terms]
    return [
        sum(each * float(term[cause]) for each, term in zip(values, terms, strict=True))
        for cause in range(2, len(terms[0]))
    ]


@pytest.mark.parametrize("name", ["spline", "famd_ga"])
def test_a_logistic_model(name):
    model, person = fitted_model(name), pd.DataFrame([PERSON])
    (linear,) = linear_predictors(model, person)
    assert 1 / (1 + exp(-linear)) == pytest.approx(model.risks(person).risk.item(), abs=1e-5)


@pytest.mark.parametrize("competing", [False, True])
def test_a_model_with_follow_up(competing):
    model = imputing_model(competing)
    person = pd.DataFrame({"age": [78], "marker": [1.5], "smoker": [1]})
    linear, risks = linear_predictors(model, person), {}
    before, spared, risk = [0, 0], 1, 0
    for time, *hazards in ([*map(float, row)] for row in printed_tables(model)[2]):
        if competing:
            a, b = ((h - old) * exp(lp) for h, old, lp in zip(hazards, before, linear, strict=True))
            risk += spared * a / (a + b) * (1 - exp(-a - b)) if a else 0
            before, spared = hazards, spared * exp(-a - b)
        risks[time] = risk if competing else 1 - exp(-hazards[0] * exp(linear[0]))
    for horizon in model.horizons:
        expected = model.risks(person, horizon=horizon).risk.item()
        assert risks[horizon] == pytest.approx(expected, abs=1e-5)
