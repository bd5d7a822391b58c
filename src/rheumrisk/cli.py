"""The command line. Each command imports what it needs when it runs, so that --help is instant."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from rheumrisk.errors import StudyError

app = typer.Typer(
    help="Disease-risk studies, from survey files or your own table to a report.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

StudyFile = Annotated[Path, typer.Argument(metavar="STUDY.yaml", help="The study file.")]
Cores = Annotated[int | None, typer.Option(min=1, help="Cores to use. Default: all.")]
Profile = Annotated[str | None, typer.Option(help="slurm, or the folder of a Snakemake profile.")]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY.PATH=VALUE", help="Change a setting for this run."),
]


@app.command()
def demo(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to work.")] = Path(),
    cores: Cores = None,
    profile: Profile = None,
    overrides: Overrides = None,
) -> None:
    """Run the whole workflow offline, on a simulated survey.

    The report is DIR/results/demo/report.html.
    """
    from rheumrisk.config import read_settings
    from rheumrisk.pipeline.launch import SHIPPED, run_workflow

    settings = read_settings(SHIPPED / "config" / "demo.yaml", overrides or [])
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    run_workflow(settings, [], cores, profile)


@app.command(context_settings={"ignore_unknown_options": True})
def run(
    study: StudyFile,
    targets: Annotated[list[str] | None, typer.Argument(metavar="[TARGET]...")] = None,
    cores: Cores = None,
    profile: Profile = None,
    overrides: Overrides = None,
) -> None:
    """Run a study, or continue one that was interrupted.

    The targets are download, cohort, projection, search, posterior, interactions and performance;
    the default is everything. Other options, such as --dry-run, go to Snakemake.

    \b
    Examples:
      rheumrisk run study.yaml
      rheumrisk run study.yaml search --set search.generations=400
      rheumrisk run study.yaml --profile slurm --set search.ranks=8
    """
    from rheumrisk.config import read_settings
    from rheumrisk.pipeline.launch import run_workflow

    run_workflow(read_settings(study, overrides or []), targets or [], cores, profile)


@app.command()
def status(study: StudyFile, overrides: Overrides = None) -> None:
    """Show how far a study's search is, and its best score so far."""
    from rheumrisk.config import parse_study, read_settings
    from rheumrisk.pipeline.status import describe_status

    print(*describe_status(parse_study(read_settings(study, overrides or []))), sep="\n")


def main() -> None:
    try:
        app(prog_name="rheumrisk")
    except (StudyError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
