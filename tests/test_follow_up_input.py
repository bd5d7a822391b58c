"""Follow-up in a user's table: times, dates, endings and horizons."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import yaml
from follow_up_study import followed_clinic, followed_selection
from studies import intake_of, settings_for, write_csv

from rheumrisk.cohort.checks import check_cohort_size
from rheumrisk.cohort.follow_up import require_support_for_models
from rheumrisk.config import parse_study
from rheumrisk.errors import StudyError
from rheumrisk.outcomes.time_to_event import ENTRY, STATUS, TIME
from rheumrisk.propose import propose_study
from rheumrisk.tables.cells import Cells
from rheumrisk.tables.dates import read_dates
from rheumrisk.tables.table import Table, numbered
from rheumrisk.tables.times import unit_named_in

PEOPLE = followed_clinic(120)
CODES = PEOPLE.status.map({"censored": 0, "relapse": 1, "other_death": 2})
DATED = {"time": None, "start": "diagnosed", "end": "last_seen"}
DAYS = (PEOPLE.years * 365.25).round()


def dated(layout=None):
    start = pd.Timestamp("1996-01-01") + pd.to_timedelta(PEOPLE.index * 23, "D")
    dates = pd.DataFrame({"diagnosed": start, "last_seen": start + pd.to_timedelta(DAYS, "D")})
    return PEOPLE.join(dates.apply(lambda each: each.dt.strftime(layout)) if layout else dates)


def changed(people, column, value, row=7):
    """The row is that of the file, under its header."""
    return people.assign(
        **{column: people[column].astype(object).mask(people.index == row - 2, value)}
    )


def dates_in(*columns, order=None):
    table = Table("dates.csv", numbered(pd.DataFrame(dict(zip("ab", columns, strict=False)))))
    return [each.tolist() for each in read_dates([Cells(table, h) for h in table.cells], order)]


def test_a_time_and_the_labels_need_no_other_key(tmp_path):
    selection = followed_selection(tmp_path, changed(PEOPLE, "years", 0))
    assert selection.cohort[STATUS].tolist() == CODES.tolist()
    assert selection.cohort[TIME].tolist() == PEOPLE.years.mask(PEOPLE.index == 5, 0).tolist()
    assert not selection.cohort[ENTRY].any()
    assert "case" not in selection.cohort
    about = selection.about
    assert (about.outcome, about.follow_up.unit, about.horizons) == ("relapse", "years", [5])


@pytest.mark.parametrize(
    ("columns", "competing", "keys"),
    [
        ({"status": CODES}, [2], {}),
        ({"status": CODES + 1}, [3], {"cases": 2}),
        ({"status": CODES.map({0: "alive", 1: "dead", 2: "transplant"})}, ["Transplant"], {}),
        ({"status": CODES == 1, "died": (CODES == 2).astype(int)}, ["died"], {}),
        (
            {"status": CODES == 1, "died": CODES > 0},
            ["first"],
            {"derived": {"first": "died and not status"}},
        ),
        (
            {"status": PEOPLE.status.mask((CODES == 0) & (PEOPLE.age > 50), "moved")},
            ["other_death"],
            {"cases": "relapse", "controls": ["censored", "moved"]},
        ),
    ],
)
def test_each_way_to_write_the_endings_gives_the_same_cohort(tmp_path, columns, competing, keys):
    selection = followed_selection(
        tmp_path, PEOPLE.assign(**columns), {"competing": competing}, **keys
    )
    assert selection.cohort[STATUS].tolist() == CODES.tolist()


@pytest.mark.parametrize(
    ("columns", "competing", "keys", "message"),
    [
        ({"status": CODES}, [], {}, "'2' in 'status' could be the event, a competing"),
        ({"status": CODES}, [], {"cases": 1}, "'2' in 'status' could be the event, a competing"),
        ({"status": CODES.clip(upper=1) + 1}, [], {}, "'2' in 'status' could be the event"),
        ({"status": CODES + 1}, [2, 3], {}, "Say which value is the event"),
        ({}, [], {"cases": "relapse"}, "'other_death' in 'status' could be"),
        (
            {"CNSR": (CODES == 0).astype(int)},
            [],
            {"outcome": "CNSR"},
            "Say which value is the event",
        ),
        (
            {"status": CODES == 1, "died": CODES > 0},
            ["died"],
            {},
            "Only the first of the two counts",
        ),
        ({"other_death": CODES == 2}, ["other_death"], {}, "both a column"),
        ({}, ["other_deaths"], {}, "Did you mean 'other_death'"),
    ],
)
def test_unclear_endings_are_never_guessed(tmp_path, columns, competing, keys, message):
    with pytest.raises(StudyError, match=message):
        followed_selection(tmp_path, PEOPLE.assign(**columns), {"competing": competing}, **keys)


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("years", -1, "is a negative time"),
        ("years", "lost", "is not a number"),
        ("years", 99, "looks like a code"),
        ("entry", 20, "is after the end of follow-up"),
    ],
)
def test_a_bad_time_is_refused_with_its_row(tmp_path, column, value, message):
    with pytest.raises(StudyError, match=f"row 7: '{value}.*' in '{column}' {message}"):
        followed_selection(tmp_path, changed(PEOPLE, column, value), {"entry": "entry"})


def test_999_days_is_a_time_unless_many_people_have_it(tmp_path):
    days = {"time": "days", "horizons": 1826}
    people = changed(PEOPLE.assign(days=DAYS), "days", 999)
    assert followed_selection(tmp_path, people, days).cohort[TIME][5] == 999
    with pytest.raises(StudyError, match="looks like a code"):
        followed_selection(tmp_path, people.assign(days=DAYS.mask(DAYS.index < 15, 999)), days)


def test_a_missing_time_is_a_step_of_the_flow_chart(tmp_path):
    selection = followed_selection(tmp_path, changed(PEOPLE, "years", None))
    assert selection.flow.set_index("step").excluded["No follow-up time"] == 1
    assert len(selection.cohort) == len(PEOPLE) - 1


def test_a_time_that_only_those_with_events_have_is_refused(tmp_path):
    with pytest.raises(
        StudyError, match="people who were censored, so leaving those out would bias"
    ):
        followed_selection(tmp_path, PEOPLE.assign(years=PEOPLE.years.where(CODES > 0)))


@pytest.mark.parametrize(
    ("header", "unit"),
    [("OS_MONTHS", "months"), ("pyears", "years"), ("Time (days)", "days"), ("fuDays", "days")]
    + [(header, None) for header in ("time", "rfstime", "time_5_years", "days_or_years", "hr")],
)
def test_a_unit_is_taken_only_from_a_header_that_plainly_names_it(header, unit):
    assert unit_named_in(header) == unit


@pytest.mark.parametrize(
    ("follow_up", "message"),
    [
        ({"horizons": [5, 12]}, "nobody in the cohort was followed for 12 years"),
        ({"time": "days"}, "for 5 years write 1826.25"),
        ({"time": "t"}, "by 5 time units.*if those are days"),
        ({"time": "days", "unit": "years"}, "`unit` converts nothing"),
        ({"time": "last_seen"}, "holds dates, not lengths of time"),
        ({"time": None, "start": "t", "end": "days"}, "is a number, not a date"),
        ({"time": None, "start": "last_seen", "end": "diagnosed"}, "row 2: .* is before the date"),
    ],
)
def test_times_and_horizons_that_do_not_fit_are_refused(tmp_path, follow_up, message):
    with pytest.raises(StudyError, match=message):
        followed_selection(tmp_path, dated().assign(days=DAYS, t=DAYS), follow_up)


def test_those_who_enter_after_the_horizon_do_not_support_it():
    people = pd.DataFrame(
        {STATUS: 1, TIME: [1.0] * 20 + [9.0] * 20, ENTRY: [0.0] * 23 + [6.0] * 17}
    )
    with pytest.raises(StudyError, match="only 3 people were followed until 5"):
        require_support_for_models(people, [5])


def test_models_need_enough_people_at_the_horizon(tmp_path):
    selection = followed_selection(tmp_path, PEOPLE, {"horizons": (last := PEOPLE.years.max())})
    with pytest.raises(StudyError, match="were followed until"):
        check_cohort_size(selection.cohort, selection.about.predictors, 1, None, [last])


def test_everyone_may_have_the_event(tmp_path):
    cohort = followed_selection(tmp_path, PEOPLE.assign(status=1), {"competing": []}).cohort
    assert (cohort[STATUS] == 1).all()


@pytest.mark.parametrize(
    "layout",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%Y",
        "%d%b%Y",
        "%d-%b-%y",
        "%B %d, %Y",
        "%Y%m%d",
        "%m/%d/%y",
    ],
)
def test_dates_in_any_layout_give_the_same_times(layout):
    people = dated(layout)
    start, end = dates_in(people.diagnosed, people.last_seen)
    assert np.subtract(end, start).tolist() == DAYS.tolist()


def test_dates_give_years_unless_the_study_names_a_unit(tmp_path):
    cohort = followed_selection(tmp_path, dated("%d/%m/%Y"), DATED).cohort
    assert cohort[TIME].to_numpy() == pytest.approx(DAYS / 365.25)


@pytest.mark.parametrize("kind", ["xlsx", "parquet", "dta", "sav"])
def test_dates_that_a_program_stores_as_dates_are_read(tmp_path, kind):
    people, path = dated(), tmp_path / f"cohort.{kind}"
    writers = {
        "xlsx": lambda: people.to_excel(path, index=False),
        "parquet": lambda: people.to_parquet(path),
        "dta": lambda: pyreadstat.write_dta(people, path),
        "sav": lambda: pyreadstat.write_sav(people, path),
    }
    writers[kind]()
    follow_up = DATED | {"unit": "days", "horizons": 1826, "competing": "other_death"}
    read = intake_of(path, outcome="status", follow_up=follow_up, models=[]).people
    assert read[TIME].tolist() == DAYS.tolist()


def test_an_entry_may_be_a_date(tmp_path):
    people = dated()
    waited = (DAYS // 2).where(DAYS.index % 2 == 0, -30)
    people["joined"] = people.diagnosed + pd.to_timedelta(waited, "D")
    follow_up = DATED | {"entry": "joined", "unit": "days", "horizons": 1826}
    selection = followed_selection(tmp_path, people, follow_up)
    assert selection.cohort[ENTRY].tolist() == waited.clip(lower=0).tolist()
    assert selection.about.follow_up.delayed_entry


def test_day_and_month_are_settled_by_any_date_or_by_the_study():
    assert dates_in(["02/01/1970"], ["13/01/1970"]) == [[1], [12]]
    assert dates_in(["02/01/1970"], order="month_first") == [[31]]
    with pytest.raises(StudyError, match=r"row 1: .*date_order` to day_first or month_first"):
        dates_in(["02/01/1970"], ["03/01/1970"])


def test_times_of_day_count_only_if_both_columns_have_them():
    starts = ["1970-01-01 06:00", "1970-01-01T13:00:00+01:00"]
    ends = ["1/13/1970 6:00 PM", "1/13/1970 12:00 AM"]
    assert np.ravel(dates_in(starts, ends)) == pytest.approx([0.25, 0.5, 12.75, 12])
    assert dates_in(starts, ["1970-01-01", "1970-01-02"]) == [[0, 0], [0, 1]]


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        (["2019-03-01", "2019-02-30"], "row 2: .* is not a date"),
        (["2019-03-01", "9999-12-31"], "row 2: .* looks like a code for no date"),
        (["13/01/2019", "14/01/2019", "01/15/2019"], "row 3: .* same order as in the other dates"),
        (["01-Jan-35", "01-Jan-70", "01-Jan-05"], "could be in either century"),
        (
            [f"2019-01-{day:02}" for day in range(1, 13)] + ["25/03/2019"],
            "swapped their day and month",
        ),
    ],
)
def test_bad_dates_are_refused_with_their_row(dates, message):
    with pytest.raises(StudyError, match=message):
        dates_in(dates)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"predictors": ["age", "Years"]}, "says when follow-up ended"),
        ({"predictors": ["late"], "derived": {"late": "years > 3"}}, "'late' is made from 'years'"),
        ({"predictors": ["age", "days"]}, "'days' tells how or when everyone's follow-up ended"),
        ({"case_control": {"prevalence": 0.1}}, "case_control: with `follow_up`"),
        ({"outcome_type": "continuous"}, "a continuous outcome has no event"),
        ({"models": ["famd_ga"]}, "'famd_ga' does not take an outcome with follow-up"),
    ],
)
def test_what_makes_no_sense_with_follow_up_is_refused_by_name(tmp_path, keys, message):
    with pytest.raises(StudyError, match=message):
        followed_selection(tmp_path, PEOPLE.assign(days=DAYS), **keys)


def test_a_landmark_may_count_time_anew_but_a_rule_on_survival_alone_is_flagged(tmp_path):
    rule = {"include": "years > 2"}
    (note,) = followed_selection(tmp_path, PEOPLE, **rule).about.formula_notes
    assert "by how or when their follow-up ended" in note
    landmark = followed_selection(
        tmp_path, PEOPLE, {"time": "later"}, derived={"later": "years - 2"}, **rule
    )
    assert landmark.cohort[TIME].tolist() == (PEOPLE.years[PEOPLE.years > 2] - 2).tolist()
    assert not landmark.about.formula_notes


def test_an_external_table_is_read_in_the_same_way(tmp_path):
    others = followed_clinic(80, seed=1).sample(frac=1, random_state=0)
    data = {"external": str(write_csv(tmp_path, others, "others.csv"))}
    cohort = followed_selection(tmp_path, PEOPLE, data=data).cohort.query("split == 'external'")
    assert cohort[TIME].tolist() == others.sort_values("patient").years.tolist()


def test_a_binary_study_with_a_follow_up_time_among_its_predictors_is_told(tmp_path):
    people = PEOPLE.assign(ill=CODES == 1, futime=DAYS)
    about = intake_of(write_csv(tmp_path, people), predictors=["age", "futime"]).about
    assert "'futime' is named like a follow-up time" in about.formula_notes[0]
    assert not intake_of(write_csv(tmp_path, people)).about.formula_notes


@pytest.mark.parametrize(
    "status", [PEOPLE.status.where(CODES < 2, "censored"), np.minimum(CODES, 1)]
)
def test_init_proposes_a_study_with_follow_up_that_runs(tmp_path, status):
    people = PEOPLE.drop(columns=["years", "entry"]).assign(status=status, os_days=DAYS)
    settings = yaml.safe_load(propose_study(path := write_csv(tmp_path, people), None, None, None))
    assert settings["follow_up"] == {"time": "os_days", "horizons": [1096]}
    assert settings["predictors"] == ["age", "bmi", "smoker", "site"]
    assert (
        intake_of(path, **settings, models=[]).people[STATUS].sum()
        == (status.isin([1, "relapse"])).sum()
    )


def test_horizons_are_in_order_and_a_binary_study_has_none():
    follow_up = {"time": "years", "horizons": [10, 5]}
    study = parse_study(settings_for("cohort.csv", follow_up=follow_up, models=[]))
    assert (study.horizons, study.outcome_name) == ([5, 10], "time_to_event")
    assert parse_study(settings_for("cohort.csv")).horizons == []


def test_an_event_among_the_first_few_to_enter_cannot_decide_everyones_risk(tmp_path):
    people = PEOPLE.assign(entry=PEOPLE.age.clip(upper=50), years=PEOPLE.years + 50)
    people.loc[0, ["entry", "years", "status"]] = 10, 12, "relapse"
    follow_up = {"entry": "entry", "horizons": 55}
    with pytest.raises(StudyError, match=r"a risk of 100%.*max\(ENTRY, 12\)"):
        followed_selection(tmp_path, people, follow_up)
    later = {"derived": {"later": "max(entry, 12)"}, "include": "years > 12"}
    mended = followed_selection(tmp_path, people, follow_up | {"entry": "later"}, **later)
    assert len(mended.cohort) == len(people) - 1
    assert not mended.about.formula_notes


def test_a_difference_of_dates_in_a_dataframe_is_in_days(tmp_path):
    people = PEOPLE.assign(wait=pd.to_timedelta(DAYS + 0.25, "D").astype(str))
    selection = followed_selection(tmp_path, people, {"time": "wait", "horizons": 1826})
    assert selection.cohort[TIME].tolist() == (DAYS + 0.25).tolist()
    assert selection.about.follow_up.unit == "days"
