"""Scoring chunks on MPI ranks. Importing this module starts MPI."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, as_completed
from contextlib import contextmanager
from functools import partial
from typing import Any

from mpi4py import MPI
from mpi4py.futures import MPICommExecutor

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.errors import StudyError
from rheumrisk.search.genetic import ChunkScorer

# Each rank builds its own fitness, so that only subsets and scores travel.
_fitness: Callable[[Booleans], Floats]


@contextmanager
def shared_scoring(
    fitness: Callable[[Booleans], Floats], ranks: int
) -> Iterator[ChunkScorer | None]:
    """On rank 0, a scorer that uses every rank. The others serve it until it is done, and get None."""
    global _fitness
    if MPI.COMM_WORLD.size != ranks:
        library = " ".join(MPI.Get_library_version().splitlines()[0].split())
        raise StudyError(
            f"{ranks} ranks were started, but this one is rank {MPI.COMM_WORLD.rank} of "
            f"{MPI.COMM_WORLD.size}: the launcher does not match the MPI library ({library}). "
            "Set the mpi_launcher resource to that library's, such as 'srun --mpi=pmi2' for MPICH."
        )
    _fitness = fitness
    pool = MPICommExecutor()
    executor: Any = pool.__enter__()
    # After an error the pool is not closed, as that would wait for ranks that may never answer.
    yield partial(_score_together, executor) if executor else None
    pool.__exit__(None, None, None)


def abort() -> None:
    """End every rank."""
    MPI.COMM_WORLD.Abort(1)


def _score(chunk: Booleans) -> Floats:
    return _fitness(chunk)


def _score_together(
    executor: Executor, chunks: list[Booleans]
) -> Iterator[tuple[Booleans, Floats]]:
    """A thread hands the next chunk to each rank that falls idle, while rank 0 works from the end."""
    waiting = {executor.submit(_score, chunk): chunk for chunk in chunks[:-1]}
    own = chunks[-1] if chunks else None
    while own is not None:
        yield own, _score(own)
        for future in [future for future in waiting if future.done()]:
            yield waiting.pop(future), future.result()
        last = next(reversed(waiting), None)
        own = waiting.pop(last) if last and last.cancel() else None
    for future in as_completed(waiting):
        yield waiting[future], future.result()
