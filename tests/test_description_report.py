"""What the report and its figures say about the cohort and the prevalence."""

import re

import numpy as np
import pandas as pd
from paper_study import page_of
from studies import clinic, settings_for, write_csv

from rheumrisk.analyses.description import figures, has_prevalence, prevalence_figure
from rheumrisk.analyses.description.steps import describe_cohort, estimate_prevalence
from rheumrisk.cohort.steps import select_table_cohort
from rheumrisk.config import parse_study
from rheumrisk.inference.imputation.datasets import Imputation
from rheumrisk.presentation.theme import draw_figure
from rheumrisk.report.contents import report_files
from rheumrisk.report.data import report_data
from rheumrisk.store import write_file


def described(folder, people, data=None, about=None, **changes):
    """The words of the report of a study with no models, and its results."""
    study = parse_study(settings_for(write_csv(folder, people), data, models=[], **changes))
    files = select_table_cohort(study.data, study.definition, None, False, 1)
    files["description"] = description = files["description"].model_copy(update=about)
    files |= describe_cohort(files["cohort"], files["eligible"], description, 2.5, Imputation())
    if has_prevalence(study):
        files |= estimate_prevalence(files["eligible"], description)
    paths = {name: folder / path.split("/")[-1] for name, path in report_files(study).items()}
    for name, path in paths.items():
        write_file(files[name], str(path))
    results = report_data(paths, split=False)
    page = re.sub(r"(?s)<(style|pre).*?</\1>", "", page_of(folder, study, results))
    text = " ".join(re.sub(r"<[^>]+>", " ", page).split())
    assert not re.search(r"\b(nan|None)\b", text)
    return text, results


def words_in(figure):
    return "\n".join(text.get_text() for axes in figure.axes for text in axes.texts)


def test_the_findings_give_the_population_the_prevalence_and_the_unused_cycles(tmp_path):
    people = clinic()
    about = {"population": "women aged 45 and over", "unused_cycles": ["1999-2000", "2001-2002"]}
    text, _ = described(tmp_path, people, about=about)
    assert "The study is about women aged 45 and over." in text
    assert f"prevalence of ill is {people.ill.eq('yes').mean():.1%}" in text
    assert "have its variables : 1999–2000, 2001–2002." in text


def test_an_unreliable_estimate_is_marked_wherever_it_shows(tmp_path):
    text, results = described(tmp_path, clinic(25), predictors=["age"])
    assert "The crude estimate is unreliable: the effective sample size is under 30." in text
    assert ") †" in text
    assert ") †" in words_in(draw_figure(prevalence_figure.prevalence, results))


def test_three_cases_give_no_prevalence_to_share(tmp_path):
    text, results = described(tmp_path, clinic(40).assign(ill=["yes"] * 3 + ["no"] * 37))
    assert "7.5%" not in text
    assert "neither count is shown" in text
    assert "too few cases" in words_in(draw_figure(prevalence_figure.prevalence, results))


def test_a_case_control_report_has_no_prevalence(tmp_path):
    text, _ = described(tmp_path, clinic(), case_control={})
    assert "This is a case-control sample" in text
    assert "prevalence" not in text.lower()


def test_the_flow_chart_says_so_when_nobody_is_excluded(tmp_path):
    words = words_in(draw_figure(figures.flow, described(tmp_path, clinic())[1]))
    assert "Nobody was excluded" in words
    assert "in this order" not in words


def test_the_flow_chart_holds_many_long_steps_without_overlap(tmp_path):
    results = described(tmp_path, clinic(), {"smallest_cell": 1})[1]
    steps = [f"Rule {n}: " + "a long condition on the people " * (n % 4) for n in range(30)]
    flow = {"step": steps, "excluded": np.sign(range(30)) * 1000, "remaining": 400}
    write_file(pd.DataFrame(flow), results.paths["flow"])
    figure = draw_figure(figures.flow, report_data(results.paths, split=False))
    figure.draw_without_rendering()
    assert all(f"1,000  Rule {n}:" in words_in(figure) for n in range(1, 30))
    texts = [text for text in figure.axes[0].texts if text.get_text()]
    boxes = [text.get_bbox_patch().get_window_extent() for text in texts]
    assert [box.count_overlaps(boxes) for box in boxes] == [1, 1, 1]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_a_study_with_no_predictors_is_described(tmp_path):
    people = clinic()
    people.loc[:9, "ill"] = None
    text, results = described(tmp_path, people, {"subgroups": ["site"]}, predictors=[])
    cases, north = people.ill.eq("yes").sum(), people.query("site == 'North'").ill.dropna()
    assert f"390 people from cohort.csv: {cases} cases" in text
    assert f"North {len(north)} {north.eq('yes').sum()} {north.eq('yes').mean():.1%}" in text
    assert "(SD)" not in text
    assert f"{cases} cases, {390 - cases} controls" in words_in(draw_figure(figures.flow, results))


def test_table_1_has_counts_and_each_ratio_says_what_it_compares(tmp_path):
    people = clinic().assign(health=np.arange(400) % 5 + 1)
    columns = {"columns": {"health": {"unit": "1 excellent to 5 poor"}}}
    text, _ = described(tmp_path, people, columns, predictors=["smoker", "site", "health"])
    smokes = people.smoker[people.ill == "yes"] == "yes"
    assert f"smoker {smokes.sum()} ({smokes.mean():.1%})" in text
    assert "site: South vs North" in text
    assert "smoker yes vs no" in text
    assert "health per 1.41 points on the scale (1 excellent to 5 poor)" in text


def test_the_caption_names_the_predictors_that_the_figure_has_no_room_for(tmp_path, monkeypatch):
    monkeypatch.setattr(figures, "MOST_PANELS", 1)
    assert "There is no room for bmi, which" in described(tmp_path, clinic())[0]


def test_a_small_measure_keeps_two_digits_of_its_sd():
    from rheumrisk.presentation.formats import summary

    assert summary({"kind": "number", "mean": 0.6234, "sd": 0.0987}) == "0.623 (0.099)"
    assert summary({"kind": "number", "mean": 62.34, "sd": 9.87}) == "62.3 (9.9)"
