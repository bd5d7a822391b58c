"""Short forms of small simulated studies, made in the test's own process."""

from types import SimpleNamespace

import numpy as np
from studies import intake_of, settings_for, write_csv

from rheumrisk.analyses.short_form import steps
from rheumrisk.analyses.short_form.settings import Choice, search_specification
from rheumrisk.cohort.partitions import with_folds
from rheumrisk.cohort.selection import select_cohort
from rheumrisk.config import parse_study
from rheumrisk.pipeline.search_job import SearchJob, run_search_job
from rheumrisk.search.outcome import SearchOutcome
from rheumrisk.store import read_record

QUICK = {"population": 20, "generations": 5}


def form_study(folder, people, sizes, data=None, search=QUICK, **changes):
    path, changes = write_csv(folder, people), {"models": []} | changes
    form = {"sizes": sizes} | changes.pop("short_form", {})
    study = parse_study(settings_for(path, data, short_form=form, search=search, **changes))
    intake = intake_of(path, data, **changes)
    people = with_folds(select_cohort(intake, 1).eligible, 3, 1)
    return SimpleNamespace(folder=folder, study=study, about=intake.about, people=people)


def search_jobs(made, partition=""):
    study, sizes = made.study, made.study.short_form.sizes
    found = steps.prepare_searches(made.people, made.about, partition, Choice.of(study), sizes, 2.5)
    (folder := made.folder / "short_form/search").mkdir(parents=True, exist_ok=True)
    for size, data in zip(sizes, found["searches"], strict=True):
        np.savez(folder / f"{size}.npz", **data)
        yield SearchJob(
            specification=search_specification(study, partition, size),
            until=study.search.generations,
            ranks=1,
            components=folder / f"{size}.npz",
            output=folder / f"{size}.json",
            log=folder / "log",
        )


def fitted(made, partition=""):
    """A partition's forms, and their predictions for its held-out rows."""
    jobs, form = list(search_jobs(made, partition)), made.study.short_form
    for job in jobs:
        run_search_job(job)
    outcomes = [read_record(SearchOutcome, job.output) for job in jobs]
    searches = [job.components for job in jobs]
    found = steps.fit_forms(
        made.people, made.about, partition, searches, outcomes, form.sizes, form.most_points, 2.5
    )
    return found["forms"], found["predictions"]
