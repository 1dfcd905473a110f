"""The `storymind` command."""

from pathlib import Path
from typing import Annotated, Any

import typer

from storymind.core.errors import one_line_errors

app = typer.Typer(
    help="Reads English stories, and tells what each character needs, feels and desires.",
    epilog="To begin: storymind analyze my-stories/ --out results",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Labelled = Annotated[
    str, typer.Argument(help="A labelled table of states, texts or desires, or the StoryCommonsense archive.")
]
Out = Annotated[Path, typer.Option(help="The folder for the report, the tables and all intermediate files.")]
Model = Annotated[
    str | None, typer.Option(help="A folder that `storymind train` wrote.", show_default="the shipped model")
]
Cores = Annotated[int | None, typer.Option(min=1, help="How many cores to use.", show_default="all")]
ConfigFile = Annotated[Path | None, typer.Option("--config", help="A YAML file of settings to change.")]
TextColumn = Annotated[
    list[str] | None,
    typer.Option(
        help="The column of a table that holds the stories. Give it again for each further question."
    ),
]
IdColumn = Annotated[str | None, typer.Option(help="The column of a table that names the stories.")]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook that holds the stories.")]
Labels = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN...", help="The columns of labels.", show_default="maslow reiss plutchik"),
]
Profile = Annotated[str | None, typer.Option(help="A Snakemake profile: a folder, or its name.")]


@app.command(
    epilog="Examples:\n\nstorymind analyze novel.epub --out novel\n\n"
    "storymind analyze shelf/ --metadata authors.csv --out shelf-results\n\n"
    "storymind analyze survey.xlsx --text-column Q7 --limit 20 --out trial"
)
@one_line_errors()
def analyze(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...", help="Texts, documents, books or subtitles; folders of them; or tables."
        ),
    ],
    out: Out,
    model: Model = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    sheet: Sheet = None,
    metadata: Annotated[
        str | None, typer.Option(metavar="TABLE", help="A row for each file, with columns to group by.")
    ] = None,
    aliases: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Corrections to the cast, such as a line 'Anne Elliot: Anne, Miss Anne'."
        ),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Read only the first N stories, as a trial.")
    ] = None,
    collection: Annotated[
        bool, typer.Option("--collection", help="Make each chapter a story with its own cast, as for tales.")
    ] = False,
    no_text: Annotated[
        bool, typer.Option("--no-text", help="Leave no text and no names in the output folder.")
    ] = False,
    cores: Cores = None,
    config: ConfigFile = None,
    profile: Profile = None,
) -> None:
    """Find each character's needs, motives, emotions and desires. Writes tables and report.html."""
    options = _given(mode="analyze", input=inputs, model=model, graph=_given(aliases=aliases))
    options["ingest"] = _given(
        text_column=text_column, id_column=id_column, sheet=sheet, metadata=metadata, limit=limit
    )
    options["layout"] = {"collection": True} if collection else {}
    _run(options | {"report": {"text": False} if no_text else {}}, out, cores, config, profile)


@app.command(
    epilog="Example: storymind train coded.csv --out my-model --labels moral",
    context_settings={"allow_extra_args": True},
)
@one_line_errors()
def train(
    context: typer.Context,
    labelled: Labelled,
    out: Out,
    labels: Labels = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    sheet: Sheet = None,
    model: Model = None,
    cores: Cores = None,
    config: ConfigFile = None,
    profile: Profile = None,
) -> None:
    """Train on labelled stories, starting from --model. The output folder then works as --model."""
    ingest = _given(
        label_columns=_all_labels(labels, context), text_column=text_column, id_column=id_column, sheet=sheet
    )
    _run(_given(mode="train", input=[labelled], model=model, ingest=ingest), out, cores, config, profile)


@app.command(
    epilog="Examples:\n\nstorymind evaluate coded.csv --out scores\n\n"
    "storymind evaluate ann.csv bob.csv --out scores"
)
@one_line_errors()
def evaluate(
    labelled: Labelled,
    out: Out,
    second: Annotated[
        Path | None, typer.Argument(help="Another coder's copy of the sheet, to score in place of a model.")
    ] = None,
    labels: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="For two coders: a column to compare.", show_default="all"),
    ] = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    sheet: Sheet = None,
    model: Model = None,
    cores: Cores = None,
    config: ConfigFile = None,
    profile: Profile = None,
) -> None:
    """Score a model against your own labels, or two coders against each other."""
    ingest = _given(label_columns=labels, text_column=text_column, id_column=id_column, sheet=sheet)
    if second is None:
        _run(
            _given(mode="evaluate", input=[labelled], model=model, ingest=ingest), out, cores, config, profile
        )
        return
    from storymind.config import load_config, read_settings
    from storymind.report.agreement import write_agreement

    settings = load_config(read_settings(config) if config else {}, {"ingest": ingest})
    typer.echo(write_agreement([Path(labelled), second], out, settings))


@app.command(
    epilog="Example: storymind sample survey-results --out sheet.csv --stories 40 --labels plutchik blame",
    context_settings={"allow_extra_args": True},
)
@one_line_errors()
def sample(
    context: typer.Context,
    run: Annotated[Path, typer.Argument(metavar="RUN", help="The output folder of a run.")],
    out: Annotated[Path, typer.Option(help="The CSV file to write.")],
    stories: Annotated[
        int, typer.Option("--stories", "-n", min=1, help="How many stories, or passages of ten sentences.")
    ] = 30,
    seed: Annotated[int, typer.Option(help="Another seed draws other passages.")] = 0,
    labels: Labels = None,
) -> None:
    """Draw a blind coding sheet from a run, for `evaluate` to score the model against."""
    from storymind.report.coding_sheet import write_sheet

    typer.echo(write_sheet(run, out, stories, seed, _all_labels(labels, context) or []))


@app.command(epilog="Example: storymind init my-study")
@one_line_errors()
def init(folder: Annotated[Path, typer.Argument(help="Made if need be.")] = Path()) -> None:
    """Start a folder in which `snakemake` runs the workflow itself."""
    from storymind.dag import folders

    typer.echo(folders.init(folder))


@app.command(epilog="Example: storymind clean novel-results --dry-run")
@one_line_errors()
def clean(
    folder: Annotated[Path, typer.Argument(help="An output folder, or the folder of a workflow.")] = Path(),
    dry_run: Annotated[
        bool, typer.Option("--dry-run", "-n", help="Only show what would be removed.")
    ] = False,
) -> None:
    """Remove the intermediate results that no current run uses."""
    from storymind.dag import folders

    for line in folders.clean(folder, dry_run):
        typer.echo(line)


def _all_labels(labels: list[str] | None, context: typer.Context) -> list[str] | None:
    """`--labels` takes all the words that follow it."""
    if context.args and not labels:
        raise typer.BadParameter(f"expected one input, but got also {context.args[0]}")
    return labels + context.args if labels else None


def _given(**settings: Any) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def _run(
    options: dict[str, Any], out: Path, cores: int | None, config: Path | None, profile: str | None
) -> None:
    from storymind.dag.launch import launch  # not at the top, to keep --help quick

    typer.echo(launch(options, out, cores, config, profile))
