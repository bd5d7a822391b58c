"""That a model, an analysis and an outcome type can each be added as docs/architecture.md says."""

import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import yaml
from missing_values import VARIABLES, simulated_study
from running import ROOT, rheumrisk, table
from studies import clinic, cohort_of, intake_of, settings_for

from rheumrisk.analyses.prediction.comparison import compare, predict_with
from rheumrisk.analyses.prediction.performance import performance
from rheumrisk.cohort.partitions import paper_split
from rheumrisk.config import parse_study
from rheumrisk.errors import StudyError
from rheumrisk.features.basis import terms_basis
from rheumrisk.inference.imputation.datasets import Imputation
from rheumrisk.inference.sample import AnalysisSample
from rheumrisk.models.registry import MODELS, Model
from rheumrisk.outcomes import types
from rheumrisk.outcomes.interface import Outcome


def test_the_manuals_analysis_needs_its_folder_its_rule_file_and_one_line(tmp_path):
    for name in ("src", "workflow", "profiles", "envs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "Snakefile", tmp_path)
    page = (ROOT / "docs/architecture.md").read_text()
    for path, code in re.findall(r"```\w+\n\{?# (\S+).*?\n(.*?)```", page, re.DOTALL):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(code)
    registry = tmp_path / "src/rheumrisk/analyses/__init__.py"
    registry.write_text(registry.read_text().replace('"ladder",', '"ladder", "crude",'))

    people = clinic()
    people.to_csv(tmp_path / "clinic.csv", index=False)
    study = settings_for("clinic.csv", results="out", models=[], crude={"exposure": "smoker"})
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
    rheumrisk(tmp_path, "run", "study.yaml", env=os.environ | {"PYTHONPATH": str(tmp_path / "src")})
    (a, b), (c, d) = pd.crosstab(people.smoker, people.ill).to_numpy()
    assert table(tmp_path / "out/tables/crude.tsv").odds_ratio[0] == pytest.approx(a * d / (b * c))
    assert f"an odds ratio of {a * d / (b * c):.2f} (" in (tmp_path / "out/report.html").read_text()


def test_a_model_in_the_registry_reaches_the_study_file_and_the_tables(tmp_path, monkeypatch):
    by_age = Model(
        "Age alone", tune=lambda *_: lambda train: lambda people: people.age.to_numpy() / 50 - 2
    )
    monkeypatch.setitem(MODELS, "by_age", by_age)
    clinic().to_csv(path := tmp_path / "clinic.csv", index=False)
    models = parse_study(settings_for(path, models=["first_order", "by_age"])).models
    about = intake_of(path).about
    predictions = predict_with(models, cohort_of(path), about, 1, None, 2.5, 0, "folds/1/")
    tables = performance(predictions, compare(predictions), replicates=100, seed=0)
    assert tables["performance"].model.tolist() == ["first_order", "by_age"]


def test_an_analysis_refuses_an_outcome_type_that_it_does_not_take():
    study = settings_for(
        "clinic.csv",
        outcome_type="continuous",
        models=[],
        ladder={"rungs": {"a": "age", "b": "+ bmi"}},
    )
    with pytest.raises(StudyError, match="does not take a continuous outcome"):
        parse_study(study)


class Measurement(Outcome):
    """A normal outcome of variance one, with none of the binary type's code."""

    name, columns, effect = "continuous", {"measurement": "float64"}, "difference"

    def __init__(self, values):
        self.values = values

    @classmethod
    def of(cls, people):
        return cls(people.measurement.to_numpy())

    @classmethod
    def groups(cls, people):
        return {"people": people.measurement.notna().to_numpy()}

    def __len__(self):
        return len(self.values)

    def __getitem__(self, rows):
        return Measurement(self.values[rows])

    effective_size = property(__len__)
    strata = property(lambda self: (self.values > np.median(self.values)) * 1)

    def pointwise(self, linear):
        return -((self.values - linear) ** 2) / 2

    def residuals_and_information(self, linear):
        return self.values - linear, np.ones(len(self))

    def overall_intercept(self, weight=None):
        return self.values.mean()

    def counts(self):
        return {"n": len(self)}

    def is_determined_by(self, values, kind):
        return False

    def effect_size(self, coefficient):
        return coefficient


def test_another_outcome_type_gets_splits_imputation_and_clustered_effects(monkeypatch):
    monkeypatch.setattr(types, "OUTCOME_TYPES", [*types.OUTCOME_TYPES, Measurement])
    people = simulated_study(0, rows=4000, gaps=False).drop(columns="case")
    random = np.random.default_rng(0)
    people = people.assign(
        measurement=people.marker + random.normal(size=4000), cluster=people.index // 10
    )

    def exposures_effect(people):
        sample = AnalysisSample.of(people, people.exclusion == "", VARIABLES, Imputation(10))
        basis = terms_basis(sample.datasets.first, VARIABLES[:2])
        found = sample.fit(basis.transform, 1000, weighted=False).coefficient(1)
        return sample.outcome.effect_columns(found, 1 / basis.scale[0])

    ols = sm.OLS(people.measurement, sm.add_constant(people[["exposure", "marker"]]))
    theirs = ols.fit(cov_type="cluster", cov_kwds={"groups": people.cluster}, use_t=True).conf_int()
    ours = exposures_effect(people)
    assert [ours["difference_low"], ours["difference_high"]] == pytest.approx(
        theirs.loc["exposure"].tolist(), abs=1e-4
    )
    lost = random.random(4000) < 0.2 + 0.3 * (people.measurement > 0)
    assert exposures_effect(people.assign(marker=people.marker.mask(lost)))[
        "difference"
    ] == pytest.approx(0, abs=0.08)
    assert paper_split(people, 0).eq("train").mean() == pytest.approx(0.5, abs=0.01)


def test_checking_a_study_imports_no_numerical_library():
    code = (
        "import sys; from rheumrisk.config import parse_study, read_settings; from pathlib import Path;"
        "import rheumrisk.report.contents; parse_study(read_settings(Path('config/config.yaml')));"
        "print(*{'numpy', 'pandas', 'scipy'} & set(sys.modules))"
    )
    assert not subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip()
