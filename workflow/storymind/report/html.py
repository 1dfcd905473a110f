"""HTML pages that hold all that they need, and fetch nothing."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs


def render(template: str, **values: Any) -> Iterator[str]:
    environment = Environment(
        loader=PackageLoader("storymind.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.get_template(template).generate(plotly=get_plotlyjs, **values)


def write_page(path: Path, template: str, **values: Any) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8") as page:
        page.writelines(render(template, **values))
