"""Fetches CoreNLP by its Maven coordinates. CoreNLP is GPL, so it is never bundled."""

import os
import shutil
import tempfile
import zipfile
from pathlib import Path

from filelock import FileLock

from storymind.errors import StorymindError
from storymind.files import atomic, download_folder

CORENLP = ("edu.stanford.nlp", "stanford-corenlp", "4.5.10")
# Group, artifact, version and classifier. CoreNLP's other dependencies serve annotators that we do not run.
JARS = [
    (*CORENLP, ""),
    (*CORENLP, "models"),
    ("com.google.protobuf", "protobuf-java", "3.25.5", ""),
    ("org.ejml", "ejml-core", "0.39", ""),
    ("org.ejml", "ejml-ddense", "0.39", ""),
    ("org.ejml", "ejml-simple", "0.39", ""),
]


def installed_jars() -> list[Path] | None:
    """The user's own CoreNLP, if CORENLP_HOME names one."""
    if not (home := os.environ.get("CORENLP_HOME")):
        return None
    jars = sorted(Path(home).glob("*.jar"))
    if not any(jar.name.startswith("stanford-corenlp") and "models" in jar.name for jar in jars):
        raise StorymindError(f"CORENLP_HOME ({home}) has no stanford-corenlp models jar")
    return jars


def corenlp_jars() -> list[Path]:
    if jars := installed_jars():
        return jars
    folder = download_folder() / f"corenlp-{CORENLP[2]}"
    folder.mkdir(parents=True, exist_ok=True)
    wanted = {folder / ("-".join(filter(None, jar[1:])) + ".jar"): jar for jar in JARS}
    if not all(path.exists() for path in wanted):
        with FileLock(folder / "download.lock"):
            for path, coordinates in wanted.items():
                if not path.exists():
                    _fetch(coordinates, path)
    for path in wanted:
        if not zipfile.is_zipfile(path):
            raise StorymindError(f"the download {path} is damaged; delete it and run again")
    return list(wanted)


def _fetch(coordinates: tuple[str, str, str, str], path: Path) -> None:
    from jgo.maven import MavenContext, MvnResolver, PythonResolver

    group, name, version, classifier = coordinates
    print(f"Downloading {path.name} into {path.parent}", flush=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as staging, atomic(path) as scratch:
        # Only Maven itself reads the user's mirrors and proxies. jgo's own client writes in place,
        # so it gets a staging folder, where a broken download does no harm.
        if mvn := shutil.which("mvn"):
            maven = MavenContext(resolver=MvnResolver(Path(mvn)))
        else:
            maven = MavenContext(resolver=PythonResolver(), repo_cache=Path(staging), timeout=300)
        try:
            jar = maven.project(group, name).at_version(version).artifact(classifier=classifier).resolve()
        except (OSError, RuntimeError) as error:
            raise StorymindError(
                f"cannot download {group}:{name}:{version} from Maven; check the network, or set CORENLP_HOME"
            ) from error
        shutil.copyfile(jar, scratch)
        if not zipfile.is_zipfile(scratch):
            raise StorymindError(f"the download of {path.name} is broken; check the network, and run again")
