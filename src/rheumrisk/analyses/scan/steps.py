"""The workflow's steps: a scan of each table, their union, and the vibration of each top test."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from rheumrisk.analyses.scan import results, vibration
from rheumrisk.analyses.scan.candidates import Candidate, LogEntry, plan_scan
from rheumrisk.analyses.scan.downloads import downloads_in
from rheumrisk.analyses.scan.ready_study import ReadyStudy, Settings
from rheumrisk.analyses.scan.samples import Row, ScanSample
from rheumrisk.analyses.scan.statuses import Status
from rheumrisk.analyses.scan.survey_files import SurveyFiles
from rheumrisk.analyses.scan.survey_samples import SurveySamples
from rheumrisk.analyses.scan.survey_variables import VariableReader
from rheumrisk.analyses.scan.table_sample import TableReader
from rheumrisk.analyses.scan.testing import scan_sample
from rheumrisk.cohort.settings import Data
from rheumrisk.errors import StudyError
from rheumrisk.nhanes.catalogue import Catalogue
from rheumrisk.records import Record
from rheumrisk.variables import Description


class TableScan(Record):
    """One job's tests, each with its ready `study`; what became of each variable; and its files."""

    tests: list[Row] = []
    log: list[LogEntry] = []
    files: list[Row] = []


class Vibrated(Record):
    """One test's summary and its models. Both are empty if the scan has too few tests."""

    summary: list[Row] = []
    models: list[Row] = []


def scan_survey_table(
    survey: pd.DataFrame,
    catalogue: Catalogue,
    eligible: pd.DataFrame,
    about: Description,
    settings: Settings,
    adjust: list[str],
    candidates: list[Candidate],
    folder: str,
) -> TableScan:
    ready = ReadyStudy.on_complete_cases(settings, adjust)
    samples = survey_samples(survey, catalogue, eligible, about, ready, candidates, folder)
    tests, log = _tested(samples.of(candidates))
    return TableScan(tests=tests, log=log + samples.log, files=samples.reader.files.record)


def scan_own_table(
    eligible: pd.DataFrame,
    about: Description,
    data: Data,
    settings: Settings,
    adjust: list[str],
    listed: list[str],
) -> TableScan:
    ready = ReadyStudy.on_complete_cases(settings, adjust)
    sample, left_out = TableReader(ready, data, eligible, about).sample(listed)
    tests, log = _tested([sample])
    return TableScan(tests=tests, log=log + left_out)


def survey_samples(
    survey: pd.DataFrame,
    catalogue: Catalogue,
    eligible: pd.DataFrame,
    about: Description,
    ready: ReadyStudy,
    candidates: list[Candidate],
    folder: str,
) -> SurveySamples:
    files = SurveyFiles(folder, about.simulated, dict(downloads_in(folder).problems))
    listed = [each.name for each in candidates]
    return SurveySamples(VariableReader(ready, survey, catalogue, files, listed), eligible)


def _tested(samples: Iterable[ScanSample]) -> tuple[list[Row], list[LogEntry]]:
    tests, log = [], []
    for sample in samples:
        found, entries = scan_sample(sample)
        tests += [row | {"study": exposure.study()} for exposure, row in found]
        log += entries
    return tests, log


def collect_scan(scans: list[TableScan], left_out: list[LogEntry]) -> dict[str, pd.DataFrame]:
    tests = [test for each in scans for test in each.tests]
    log = [*(entry for each in scans for entry in each.log), *left_out]
    if not tests:
        commonest = Counter[Status](
            each.status for each in log if each.status != Status.NO_EXPOSURE
        )
        example = max(log, key=lambda each: commonest[each.status])
        raise StudyError(
            f"scan: none of the {len(log):,} variables could be tested. For example, "
            f"{example.variable} ({example.status}): {example.detail}"
        )
    table = results.scan_table(tests)
    return {
        "scan": table,
        "scan_log": results.log_table(log),
        "scan_files": results.files_table([file for each in scans for file in each.files]),
        "scan_studies": results.studies_table(tests, table),
    }


def write_studies(studies: pd.DataFrame, folder: str) -> None:
    Path(folder).mkdir()
    for file, text in zip(studies.file, studies.text, strict=True):
        Path(folder, file).write_text(text, encoding="utf-8")


def vibrate_survey_test(
    survey: pd.DataFrame,
    catalogue: Catalogue,
    eligible: pd.DataFrame,
    about: Description,
    scan: pd.DataFrame,
    settings: Settings,
    adjust: list[str],
    among: list[str],
    listed: list[str],
    folders: dict[str, str],
    rank: int,
) -> Vibrated:
    for test in _ranked(scan, rank):
        ready, folder = ReadyStudy.on_complete_cases(settings, adjust), folders[test["table"]]
        job = plan_scan(ready.study, listed).jobs[test["table"]]
        own = [each for each in job if each.name == test["variable"]]
        samples = survey_samples(survey, catalogue, eligible, about, ready, own, folder)
        return _vibrated(next(samples.of(own)), test, among)
    return Vibrated()


def vibrate_own_test(
    eligible: pd.DataFrame,
    about: Description,
    scan: pd.DataFrame,
    data: Data,
    settings: Settings,
    adjust: list[str],
    among: list[str],
    rank: int,
) -> Vibrated:
    for test in _ranked(scan, rank):
        reader = TableReader(ReadyStudy.on_complete_cases(settings, adjust), data, eligible, about)
        return _vibrated(reader.sample([test["variable"]])[0], test, among)
    return Vibrated()


def _ranked(scan: pd.DataFrame, rank: int) -> list[Row]:
    return scan[rank - 1 : rank].to_dict("records")


def _vibrated(sample: ScanSample, test: Row, among: list[str]) -> Vibrated:
    summary, models = vibration.vibrate(sample, test, among)
    return Vibrated(summary=[summary], models=models.to_dict("records"))


def collect_vibration(parts: list[Vibrated]) -> dict[str, pd.DataFrame]:
    summaries = [row for each in parts for row in each.summary]
    models = [row for each in parts for row in each.models]
    return {
        "scan_vibration": pd.DataFrame(summaries, columns=vibration.SUMMARY_COLUMNS),
        "scan_vibration_models": pd.DataFrame(models, columns=vibration.MODEL_COLUMNS),
    }
