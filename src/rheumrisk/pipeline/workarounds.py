"""What the workflow needs of Snakemake, and has no public way to ask for."""

import logging
import re
import shlex
import sys
from typing import Any

from snakemake.script import PythonScript

# Snakemake says these even when asked to be quiet. A job that exits with 1 has said why; 130 is Ctrl-C.
CHATTER = re.compile(
    "Select jobs|Execute |Touching output|Using shell|Conda environments: ig|Shutting down"
    r"|Exiting because|RuleException:\nCalledProcessError.*exit status (1|130)\.",
    re.DOTALL,
)


def drop_chatter() -> None:
    logging.getLogger("snakemake.logging").addFilter(lambda line: not CHATTER.match(str(line.msg)))


def quote_interpreter() -> None:
    """Snakemake leaves Python's path unquoted, so no script would start from a folder with a space."""
    if shlex.quote(sys.executable) != sys.executable:
        scripts: Any = PythonScript
        execute = scripts._execute_cmd
        scripts._execute_cmd = lambda script, command, **parts: execute(
            script, command.replace("{py_exec}", "{py_exec:q}"), **parts
        )


def slurm_job_name(workflow: Any) -> str | None:
    """The name that the Slurm executor gives to every job of this run; None for other executors."""
    return getattr(workflow.scheduler._executor, "run_uuid", None)


def count_local_jobs(workflow: Any) -> int:
    return sum(job.is_local or workflow.local_exec for job in workflow.dag.needrun_jobs())
