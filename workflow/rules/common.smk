import os
import sys
from pathlib import Path

# In a checkout, the rules and their jobs run the library beside them, whatever else is installed.
LIBRARY = Path(workflow.basedir, "workflow")
if Path(LIBRARY, "storymind").is_dir():
    sys.path.insert(0, str(LIBRARY))
    os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, [str(LIBRARY), os.getenv("PYTHONPATH")])))

from storymind.core.parallel import MAX_THREADS
from storymind.dag.failures import say_failures
from storymind.dag.rules import Rules
from storymind.dag.stages import PUBLISHED
from storymind.ingest.sources import downloads

dag = Rules(config, workflow)


wildcard_constraints:
    part=r"\w+",
    version=r"[0-9a-f]+",


onsuccess:
    dag.say_summary()


onerror:
    say_failures()


def needs(stage):
    return dag.needs(stage, ancient)


def part(stage, name="{part}"):
    """The fingerprint is a wildcard, since teachers and experiments run a stage in several versions."""
    return os.path.join("results", stage, "{version}", name)
