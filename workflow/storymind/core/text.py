"""Plain text files."""

import re
from pathlib import Path

from charset_normalizer import from_bytes

from storymind.core.errors import StorymindError

# English is saved in these. Left to choose among all code pages, the detector misreads short files.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_text(path: Path) -> str:
    """The file's text, with every line ending as a line feed."""
    match = from_bytes(path.read_bytes(), cp_isolation=ENCODINGS, threshold=1).best()
    if match is None or "\0" in str(match):
        raise StorymindError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return tidy(str(match))


def tidy(text: str) -> str:
    """With line feeds alone, and without half characters, which no table can hold."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text.replace("\r\n", "\n").replace("\r", "\n"))
