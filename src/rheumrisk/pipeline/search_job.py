"""One job of a search's chain. Run as a module, it is the MPI program that each rank executes."""

import logging
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from rheumrisk import search
from rheumrisk.errors import StudyError
from rheumrisk.files import write_atomically
from rheumrisk.pipeline.course import Course
from rheumrisk.pipeline.job import job
from rheumrisk.pipeline.mpi import LOCAL_LAUNCHER, run_ranks
from rheumrisk.pipeline.run import stop_if_replaced
from rheumrisk.processes import follow_parent
from rheumrisk.progress import Progress
from rheumrisk.records import Record
from rheumrisk.search.checkpoint import Checkpoint, fingerprint
from rheumrisk.search.genetic import ChunkScorer, SearchState, evolve, one_by_one
from rheumrisk.search.outcome import SearchOutcome

if TYPE_CHECKING:
    from rheumrisk.search.fitness import Fitness

SECONDS_BETWEEN_SAVES = 2.0

log = logging.getLogger("rheumrisk.search")


class SearchJob(Record):
    course: Course
    until: int
    ranks: int
    components: Path
    output: Path
    log: Path


def checkpoint_of(course: Course, components: Path, data: dict[str, np.ndarray]) -> Checkpoint:
    # Snakemake deletes a failed job's outputs, so the checkpoint is not declared as one.
    folder = components.parents[1] / "search" / "checkpoints"
    return Checkpoint(folder, fingerprint(data, course.model_dump_json()))


def fitness_of(course: Course, data: dict[str, np.ndarray], kind: str) -> "Fitness":
    if kind == "stan":
        return search.StanFitness(**data, prior_scale=course.prior_scale, seed=course.seed)
    return search.ModeFitness(**data, prior_scale=course.prior_scale)


def run_search_job(task: SearchJob, launcher: str = LOCAL_LAUNCHER) -> None:
    """Continue the search to `task.until`: here for one rank, and otherwise through the launcher."""
    if task.ranks == 1:
        data = dict(np.load(task.components))
        fitness = fitness_of(task.course, data, task.course.genetics.fitness)
        _continue(task, data, one_by_one(fitness), fitness.chunk_size)
        return
    rank = [sys.executable, "-m", __name__, task.model_dump_json()]
    if not run_ranks(rank, task.ranks, launcher) or not task.output.exists():
        raise StudyError(
            f"An MPI rank of the search failed (see {task.log}). What was done is saved: "
            "the same command continues from there."
        )


def _continue(
    task: SearchJob, data: dict[str, np.ndarray], score: ChunkScorer, chunk_size: int
) -> None:
    course = task.course
    checkpoint = checkpoint_of(course, task.components, data)
    if state := checkpoint.load():
        log.info("Continuing the search after generation %d.", len(state.history))
    else:
        state = SearchState.start(data["x_train"].shape[1], course.genetics, course.seed)
    progress, saved_at = Progress(), time.monotonic()
    for _ in evolve(state, course.genetics, task.until, score, chunk_size):
        if time.monotonic() - saved_at >= SECONDS_BETWEEN_SAVES:
            stop_if_replaced()
            checkpoint.save(state)
            saved_at = time.monotonic()
            done = len(state.history), task.until, len(state.memory)
            progress.report("Search: generation %d of %d, %d subsets scored", *done)
    stop_if_replaced()
    checkpoint.save(state)
    write_atomically(task.output, SearchOutcome.of(state, task.until).model_dump_json().encode())


def _run_as_rank(task: SearchJob) -> None:
    # Without their launcher, ranks cannot end one another, and would wait for ever.
    follow_parent()
    try:
        with job(task.log, announce=False):
            data = dict(np.load(task.components))
            fitness = fitness_of(task.course, data, task.course.genetics.fitness)
            from rheumrisk.search.ranks import shared_scoring

            with shared_scoring(fitness, task.ranks) as score:
                if score:
                    _continue(task, data, score, fitness.chunk_size)
    except SystemExit:
        # A rank that simply left would keep the others waiting for ever.
        from rheumrisk.search.ranks import abort

        abort()


if __name__ == "__main__":
    _run_as_rank(SearchJob.model_validate_json(sys.argv[1]))
