"""Fetches CoreNLP by its Maven coordinates. CoreNLP is GPL, so it is never bundled."""

import os
import shutil
import tempfile
import zipfile
from pathlib import Path

from filelock import FileLock

from storymind.annotate.java import find_jvm
from storymind.core.errors import StorymindError
from storymind.core.files import atomic, download_folder, file_digest

CORENLP = ("edu.stanford.nlp", "stanford-corenlp", "4.5.10")
PROTOBUF = ("com.google.protobuf", "protobuf-java", "3.25.5")
EJML = "org.ejml"
# Group, artifact, version and classifier, with the jar's SHA-256.
# CoreNLP's other dependencies serve annotators that we do not run.
JARS = {
    (*CORENLP, ""): "f813ce4ed7319d79225f2a520d40733075c6b3500dd0b81ee069229e461aab43",
    (*CORENLP, "models"): "a5da9f6feb35a0fd2ea2cbe8909bede3952965b238a68c833ae3e031ed9026a0",
    (*PROTOBUF, ""): "8540247fad9e06baefa8fb45eb313802d019f485f14300e0f9d6b556ed88e753",
    (EJML, "ejml-core", "0.39", ""): "937fb1b1a0859d88e76b5cf0b2ddc62d03198120fbf213b5cdf2d6c950abc995",
    (EJML, "ejml-ddense", "0.39", ""): "28bb9c06901211de146d80ef4ef0299c5dae468a8f9d585d016c19479ed93ef2",
    (EJML, "ejml-simple", "0.39", ""): "7639609431b267091f81362c70897768a3b8193836206d344c08b2004934d2ef",
}


def installed_jars() -> list[Path] | None:
    """The user's own CoreNLP, if CORENLP_HOME names one."""
    if not (home := os.environ.get("CORENLP_HOME")):
        return None
    jars = sorted(Path(home).glob("*.jar"))
    if not any(jar.name.startswith("stanford-corenlp") and "models" in jar.name for jar in jars):
        raise StorymindError(f"CORENLP_HOME ({home}) has no stanford-corenlp models jar")
    return jars


def corenlp_version() -> str:
    jars = installed_jars()
    return " ".join(jar.name for jar in jars if "corenlp" in jar.name) if jars else CORENLP[2]


def fetch() -> None:
    find_jvm()
    corenlp_jars()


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
        if file_digest(scratch) != JARS[coordinates]:
            raise StorymindError(
                f"the download of {path.name} is not the published file; check the network and any Maven "
                "mirror or cache (~/.m2), and run again"
            )
