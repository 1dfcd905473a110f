"""Files that are zip archives inside, and may unpack to far more than they seem."""

import zipfile
from pathlib import Path

from storymind.core.errors import StorymindError

MAX_UNPACKED_BYTES = 1_000_000_000


def check_unpacked(path: Path, size: int, limit: int = MAX_UNPACKED_BYTES) -> None:
    if size > limit:
        raise StorymindError(f"{path} unpacks to more than the limit of {limit:,} bytes")


def check_size(path: Path, limit: int) -> None:
    if path.stat().st_size > limit:
        raise StorymindError(f"{path} is over the limit of {limit:,} bytes for its format; split it")


def check_markup(path: Path, limit: int = MAX_UNPACKED_BYTES) -> None:
    """Pictures and fonts are never unpacked, so they do not count."""
    unread = {".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".emf", ".ttf", ".otf", ".mp3", ".mp4"}
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
    check_unpacked(
        path, sum(m.file_size for m in members if Path(m.filename).suffix.lower() not in unread), limit
    )
