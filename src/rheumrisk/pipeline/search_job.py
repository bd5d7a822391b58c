"""One job of a search's chain. Run as a module, it is the MPI program that each rank executes."""

import logging
import sys
import time
from pathlib import Path

import numpy as np

from rheumrisk.errors import StudyError
from rheumrisk.files import write_atomically
from rheumrisk.pipeline.job import JobContext, job
from rheumrisk.pipeline.mpi import LOCAL_LAUNCHER, run_ranks
from rheumrisk.pipeline.run import stop_if_replaced
from rheumrisk.processes import follow_parent
from rheumrisk.progress import Progress
from rheumrisk.records import Record
from rheumrisk.search.checkpoint import Checkpoint, fingerprint
from rheumrisk.search.fitness_choice import SearchProblem, problem_of
from rheumrisk.search.genetic import ChunkScorer, SearchState, evolve, one_by_one
from rheumrisk.search.outcome import SearchOutcome
from rheumrisk.search.specification import FixedSizeSpecification, SearchSpecification

SECONDS_BETWEEN_SAVES = 2.0

log = logging.getLogger("rheumrisk.search")


class SearchJob(Record):
    specification: FixedSizeSpecification | SearchSpecification
    until: int
    ranks: int
    components: Path
    output: Path
    log: Path


def checkpoint_of(
    specification: SearchSpecification, components: Path, data: dict[str, np.ndarray]
) -> Checkpoint:
    # Snakemake deletes a failed job's outputs, so the checkpoint is not declared as one.
    folder = components.parents[1] / "search" / "checkpoints"
    return Checkpoint(folder, fingerprint(data, specification.fingerprint_text))


def search_generations(
    specification: FixedSizeSpecification | SearchSpecification,
    generation: int,
    components: Path,
    context: JobContext,
) -> None:
    """The workflow's step. How many ranks there are, and how they start, are the job's resources."""
    task = SearchJob(
        specification=specification,
        until=generation,
        ranks=context.resources.get("tasks", 1),
        components=components,
        output=context.outputs[0],
        log=context.log,
    )
    run_search_job(task, context.resources.get("mpi_launcher", LOCAL_LAUNCHER))


def run_search_job(task: SearchJob, launcher: str = LOCAL_LAUNCHER) -> None:
    """Continue the search to `task.until`: here for one rank, and otherwise through the launcher."""
    if task.ranks == 1:
        problem = problem_of(task.specification, dict(np.load(task.components)))
        _continue(task, problem, one_by_one(problem.fitness))
        return
    rank = [sys.executable, "-m", __name__, task.model_dump_json()]
    if not run_ranks(rank, task.ranks, launcher) or not task.output.exists():
        raise StudyError(
            f"An MPI rank of the search failed (see {task.log}). What was done is saved: "
            "the same command continues from there."
        )


def _continue(task: SearchJob, problem: SearchProblem, score: ChunkScorer) -> None:
    specification, (data, fitness, repair) = task.specification, problem
    checkpoint = checkpoint_of(specification, task.components, data)
    if state := checkpoint.load():
        log.info("Continuing the search after generation %d.", len(state.history))
    else:
        state = SearchState.start(
            fitness.columns, specification.algorithm, specification.seed, repair
        )
    progress, saved_at = Progress(), time.monotonic()
    for _ in evolve(state, specification.algorithm, task.until, score, fitness.chunk_size, repair):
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
            problem = problem_of(task.specification, dict(np.load(task.components)))
            from rheumrisk.search.ranks import shared_scoring

            with shared_scoring(problem.fitness, task.ranks) as score:
                if score:
                    _continue(task, problem, score)
    except SystemExit:
        # A rank that simply left would keep the others waiting for ever.
        from rheumrisk.search.ranks import abort

        abort()


if __name__ == "__main__":
    _run_as_rank(SearchJob.model_validate_json(sys.argv[1]))
