"""The `storymind` command."""

from pathlib import Path
from typing import Annotated, Any

import typer

from storymind.errors import StorymindError

app = typer.Typer(
    help="Reads English stories, and tells what each character needs, feels and desires.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Labelled = Annotated[
    str, typer.Argument(help="A labelled states table, DesireDB table or StoryCommonsense archive.")
]
Out = Annotated[Path, typer.Option(help="The folder for the report, the tables and all intermediate files.")]
Model = Annotated[
    str | None, typer.Option(help="A folder that `storymind train` wrote.", show_default="the shipped model")
]
Cores = Annotated[int | None, typer.Option(min=1, help="How many cores to use.", show_default="all")]
ConfigFile = Annotated[Path | None, typer.Option("--config", help="A YAML file of settings to change.")]
Profile = Annotated[str | None, typer.Option(help="A Snakemake profile: a folder, or its name.")]


@app.command(epilog="Example: storymind analyze novel.txt --out novel-results")
def analyze(
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT...", help="Text files, folders of them, or tables.")
    ],
    out: Out,
    model: Model = None,
    text_column: Annotated[
        str | None, typer.Option(help="The column of a table that holds the stories.")
    ] = None,
    id_column: Annotated[
        str | None, typer.Option(help="The column of a table that names the stories.")
    ] = None,
    cores: Cores = None,
    config: ConfigFile = None,
    profile: Profile = None,
) -> None:
    """Apply a model to stories."""
    ingest = _given(text_column=text_column, id_column=id_column)
    _run(_given(mode="analyze", input=inputs, model=model, ingest=ingest), out, cores, config, profile)


@app.command(
    epilog="Example: storymind train coded.csv --out my-model --labels moral",
    context_settings={"allow_extra_args": True},
)
def train(
    context: typer.Context,
    labelled: Labelled,
    out: Out,
    labels: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN...", help="The label columns to learn.", show_default="maslow reiss plutchik"
        ),
    ] = None,
    model: Model = None,
    cores: Cores = None,
    config: ConfigFile = None,
    profile: Profile = None,
) -> None:
    """Train on labelled stories, starting from --model. The output folder then works as --model."""
    if context.args and not labels:
        raise typer.BadParameter(f"expected one input, but got also {context.args[0]}")
    ingest = _given(label_columns=labels + context.args if labels else None)
    _run(_given(mode="train", input=[labelled], model=model, ingest=ingest), out, cores, config, profile)


@app.command(epilog="Example: storymind evaluate coded.csv --out scores")
def evaluate(
    labelled: Labelled,
    out: Out,
    model: Model = None,
    cores: Cores = None,
    config: ConfigFile = None,
    profile: Profile = None,
) -> None:
    """Score a model against your own labels."""
    _run(_given(mode="evaluate", input=[labelled], model=model), out, cores, config, profile)


def _given(**settings: Any) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def _run(
    options: dict[str, Any], out: Path, cores: int | None, config: Path | None, profile: str | None
) -> None:
    from storymind.dag.launch import launch  # not at the top, to keep --help quick

    try:
        typer.echo(launch(options, out, cores, config, profile))
    except (StorymindError, OSError) as error:
        typer.echo(f"storymind: {error}", err=True)
        raise typer.Exit(1) from None
