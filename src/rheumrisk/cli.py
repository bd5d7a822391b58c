"""The command line. Each command imports what it needs when it runs, so that --help is instant."""

import os
import re
import shlex
import sys
import tempfile
from pathlib import Path
from typing import Annotated, Literal

import typer

from rheumrisk.errors import StudyError
from rheumrisk.files import in_plain_words, writable_cache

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
Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", help="A .csv, .tsv, .xlsx or .parquet file. Default: print CSV."
    ),
]
Sheet = Annotated[str | None, typer.Option(help="The sheet of an Excel file.")]
IdColumn = Annotated[str | None, typer.Option("--id", help="The column that names each person.")]
Genotypes = Annotated[
    str,
    typer.Argument(
        metavar="GENOTYPES",
        help="A .bed, .pgen, .bgen or VCF file, a table, or a pattern such as 'chr*.pgen'.",
    ),
]
Fasta = Annotated[
    str | None, typer.Option(help="The reference genome, for a gVCF's blocks of reference calls.")
]
Extra = Annotated[str | None, typer.Option(help="A table of HLA allele counts, with an id column.")]
MinOverlap = Annotated[
    float, typer.Option(min=0, max=1, help="Stop if less of a score's weight is matched.")
]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY.PATH=VALUE", help="Change a setting for this run."),
]


def _print_version(asked: bool) -> None:
    if asked:
        from rheumrisk.version import __version__

        print(f"rheumrisk {__version__}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    # A run keeps its caches from one time to the next, so it finds its own place for them.
    if context.invoked_subcommand not in ("run", "demo"):
        substitute = Path(context.with_resource(tempfile.TemporaryDirectory()))
        os.environ.update(writable_cache(substitute))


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
    from rheumrisk.pipeline.launch import SHIPPED, run_workflow

    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    run_workflow(SHIPPED / "config" / "demo.yaml", overrides or [], [], cores, profile)


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write study.yaml.")],
    template: Annotated[
        str, typer.Option(help="nhanes, table, or the name of a shipped study.")
    ] = "nhanes",
    table: Annotated[Path | None, typer.Option(help="Propose the study from this table.")] = None,
    outcome: Annotated[str | None, typer.Option(help="The table's outcome column.")] = None,
    id_column: IdColumn = None,
    sheet: Sheet = None,
) -> None:
    """Write a commented study file to edit.

    \b
    Examples:
      rheumrisk init my-study --table cohort.csv --outcome diagnosis
      rheumrisk init my-study --template diabetes
    """
    from rheumrisk.pipeline.new_study import with_own_results

    path = folder / "study.yaml"
    if path.exists():
        raise StudyError(f"{path} exists already. Choose another folder, or remove it.")
    if table:
        from rheumrisk.propose import propose_study

        text = propose_study(table, outcome, id_column, sheet)
    else:
        from rheumrisk.pipeline.launch import template_text

        text = template_text(template)
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(with_own_results(text, path), encoding="utf-8")
    print(f"Wrote {path}. Check it, then: rheumrisk run {shlex.quote(str(path))}")


@app.command(context_settings={"ignore_unknown_options": True})
def run(
    study: StudyFile,
    targets: Annotated[list[str] | None, typer.Argument(metavar="[TARGET]...")] = None,
    cores: Cores = None,
    profile: Profile = None,
    overrides: Overrides = None,
) -> None:
    """Run a study, or continue one that was interrupted.

    The targets are download, cohort, prevalence, projection, search, posterior, interactions,
    performance, and each further analysis by its section's name. The default is everything.
    Other options, such as --dry-run, go to Snakemake.

    \b
    Examples:
      rheumrisk run study.yaml
      rheumrisk run study.yaml search --set search.generations=400
      rheumrisk run study.yaml --profile slurm --set search.ranks=8
    """
    from rheumrisk.pipeline.launch import run_workflow

    run_workflow(study, overrides or [], targets or [], cores, profile)


@app.command()
def status(study: StudyFile, overrides: Overrides = None) -> None:
    """Show how far a study's search is, and its best score so far."""
    from rheumrisk.config import parse_study, read_settings
    from rheumrisk.pipeline.status import describe_status

    print(*describe_status(parse_study(read_settings(study, overrides or []))), sep="\n")


@app.command()
def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL.json")],
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="A row for each person.")],
    output: Output = None,
    id_column: IdColumn = None,
    sheet: Sheet = None,
    decimal: Annotated[
        Literal[".", ","] | None, typer.Option(help="The decimal mark, if unclear.")
    ] = None,
    horizon: Annotated[
        float | None,
        typer.Option(help="The time by which to give risks. Default: the model's first horizon."),
    ] = None,
    not_measured: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="A blank in this column was never measured. Repeat it, or say all.",
        ),
    ] = None,
    explain: Annotated[
        int, typer.Option(metavar="N", min=0, help="Add each person's N largest contributions.")
    ] = 0,
) -> None:
    """Give each row of a table a risk, with a 95% credible interval.

    A row with a missing, unknown or impossible value keeps its place, with a note and no risk.
    For a model with follow-up, the risk is that by a horizon, in the model's own unit of time.

    \b
    Examples:
      rheumrisk predict results/ra-nhanes/model.json patients.xlsx -o risks.csv
      rheumrisk predict results/mortality/model.json patients.xlsx --horizon 10
    """
    from rheumrisk.models.saved import load_model
    from rheumrisk.predict import headers_for, predict_table
    from rheumrisk.tables.reading import read_user_table
    from rheumrisk.tables.writing import check_outputs, write_result

    check_outputs([output], [model, table])
    saved = load_model(model)
    horizon = saved.checked_horizon(horizon)
    people = read_user_table(table, headers_for(saved), sheet, decimal)
    risks = predict_table(saved, people, id_column, horizon, not_measured or (), explain)
    write_result(risks, output)
    if saved.follow_up and horizon:
        print(f"These are risks by {saved.follow_up.duration(horizon)}.", file=sys.stderr)
    if refused := risks.iloc[:, 1].isna().sum():
        print(
            f"{refused:,} of {len(risks):,} rows have no result: see their notes.", file=sys.stderr
        )


@app.command()
def score(
    genotypes: Genotypes,
    weights: Annotated[
        list[str],
        typer.Argument(
            metavar="WEIGHTS...", help="Any more genotype files; then weights files, or PGS IDs."
        ),
    ],
    output: Output = None,
    log: Annotated[
        Path | None, typer.Option(help="Each weight's fate. Default: beside the output.")
    ] = None,
    extra: Extra = None,
    keep_ambiguous: Annotated[
        bool,
        typer.Option(
            "--keep-ambiguous", help="The strands agree: use A/T and C/G variants as written."
        ),
    ] = False,
    min_overlap: MinOverlap = 0.75,
    build: Annotated[
        Literal["GRCh37", "GRCh38"], typer.Option(help="The build of scores to download.")
    ] = "GRCh38",
    catalog: Annotated[
        str | None, typer.Option(help="A mirror of the PGS Catalog's scores.")
    ] = None,
    header: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD=NAME", help="A column of the weights, as in effect_allele=Allele2."
        ),
    ] = None,
    fasta: Fasta = None,
    cores: Cores = None,
) -> None:
    """Sum genetic risk scores: a row a person, and a column for each weights file.

    \b
    Examples:
      rheumrisk score cohort.pgen PGS000195 --extra hla.csv -o scores.csv
      rheumrisk score cohort.vcf.gz first.tsv second.txt.gz --keep-ambiguous
      rheumrisk score chr*.bgen PGS000013 --build GRCh37 -o scores.parquet
    """
    from rheumrisk.analyses.scores.command import given_headers, write_scores
    from rheumrisk.analyses.scores.settings import PGS_CATALOG, Matching

    matching = Matching(
        keep_ambiguous=keep_ambiguous,
        min_overlap=min_overlap,
        build=build,
        catalog=catalog or PGS_CATALOG,
        headers=given_headers(header or []),
    )
    write_scores([genotypes, *weights], extra, fasta, matching, output, log, cores)


@app.command()
def diagnose(
    model: Annotated[
        Path, typer.Argument(metavar="MODEL.json", help="gprob/model.json, from a study.")
    ],
    genotypes: Genotypes,
    output: Output = None,
    sex: Annotated[
        Literal["female", "male"] | None, typer.Option(help="The sex of everyone in the file.")
    ] = None,
    people: Annotated[str | None, typer.Option(help="A table with id and sex.")] = None,
    extra: Extra = None,
    min_overlap: MinOverlap = 0.75,
    fasta: Fasta = None,
) -> None:
    """Give one patient, or many, a probability for each disease of a G-PROB panel.

    \b
    Example:
      rheumrisk diagnose results/gprob/gprob/model.json patient.vcf.gz --sex female
    """
    from rheumrisk.analyses.gprob.diagnosis import diagnosis_table, score_patients
    from rheumrisk.analyses.gprob.model import GprobModel
    from rheumrisk.analyses.gprob.settings import Patients
    from rheumrisk.records import read_stored
    from rheumrisk.tables.writing import check_outputs, write_result

    check_outputs([output], [model, *map(Path, filter(None, [genotypes, people, extra]))])
    panel = read_stored(GprobModel, model, "a G-PROB model file")
    scored, patients = score_patients(
        panel, Patients(genotypes=genotypes, extra=extra, fasta=fasta, table=people), min_overlap
    )
    write_result(
        diagnosis_table(panel, scored.sums, patients.assign(sex=sex or patients.sex)), output
    )
    print(*scored.notes, sep="\n", file=sys.stderr)


@app.command()
def variables(word: Annotated[str, typer.Argument(metavar="[WORD]")] = "") -> None:
    """List the NHANES catalogue's outcomes and variables, or those that mention WORD."""
    from rheumrisk.nhanes.listing import list_catalogue

    print(*list_catalogue(word), sep="\n")


def _with_home(argument: str) -> str:
    """A shell leaves `~` alone in quotes, and after an option's name, as in --output=~/risks.csv."""
    path = r"^(--[\w-]+=|-o)?(~[\w.-]*/|~$)"
    return re.sub(path, lambda m: (m[1] or "") + os.path.expanduser(m[2]), argument)  # noqa: PTH111


def main() -> None:
    try:
        app(list(map(_with_home, sys.argv[1:])), prog_name="rheumrisk")
    except (StudyError, OSError) as error:
        print(f"Error: {in_plain_words(error)}", file=sys.stderr)
        sys.exit(2)
