"""What, with its data, decides every generation of a study's search."""

from rheumrisk.config import Study
from rheumrisk.records import Record
from rheumrisk.search.settings import Genetics
from rheumrisk.seeds import derive_seed


class Course(Record):
    genetics: Genetics
    prior_scale: float
    seed: int


def course_of(study: Study, partition: str) -> Course:
    seed = derive_seed(study.seed, "search", partition)
    return Course(genetics=study.search.genetics, prior_scale=study.prior_scale, seed=seed)
