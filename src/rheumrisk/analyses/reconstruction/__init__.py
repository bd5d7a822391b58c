"""The model of Lufkin et al. (2021): projection, search, posterior, and its terms by Eq. 8."""

from rheumrisk.analyses.declaration import Analysis, Section, tables
from rheumrisk.analyses.reconstruction.paper_study import repeats_the_paper
from rheumrisk.study import Study
from rheumrisk.variables import cohort_name

TERM_TABLES = tables("components", "reconstruction", "key_terms", "precision", "marginal_effects")
STABILITY_TABLES = tables("stability", "null_reconstruction")
_SIMPLE_MODELS = {"age_smoking": ["age", "smoking"], "age_smoking_sex": ["age", "smoking", "male"]}


def simple_models(study: Study) -> dict[str, list[str]]:
    """The paper's small models for comparison, where the study has their predictors."""
    simple = {
        name: used for name, used in _SIMPLE_MODELS.items() if set(study.predictors) > set(used)
    }
    everything = {"first_order": list(map(cohort_name, study.predictors))}
    return simple if "first_order" in study.models else simple | everything


def finalists_file(study: Study) -> dict[str, str]:
    """Stan scores the best subsets again, unless it scored them all or is not used."""
    search = study.search
    wanted = search.fitness == "mode" and search.finalists and study.posterior.method == "stan"
    return {"finalists": "search/finalists.tsv"} if wanted else {}


def _sections(study: Study) -> list[Section]:
    if not study.searches:
        return []
    search_files = {
        "history": "search/history.tsv",
        "diagnostics": "posterior/draws.diagnostics.json",
    }
    search_files |= tables("performance", "roc") | finalists_file(study)
    figures = ["reconstruction", "marginal_effects", "precision"]
    figures += ["profiles", "weak_predictors"] if study.terms.order > 1 else []
    sections = [
        Section(
            "search", "Genetic algorithm", search_files, ["search"], "search_figure", appendix=True
        ),
        Section(
            "reconstruction",
            "Reconstruction",
            TERM_TABLES | STABILITY_TABLES,
            figures,
            appendix=True,
        ),
    ]
    return sections + (
        [Section("paper", "Beside Lufkin et al.", appendix=True)]
        if repeats_the_paper(study)
        else []
    )


ANALYSIS = Analysis(_sections, runs=lambda study: study.compares_models and not study.horizons)
