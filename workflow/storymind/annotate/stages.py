from storymind.core.records import Annotation
from storymind.core.stage import Stage

Stage(
    "annotate",
    "annotate.run:annotate",
    needs=("layout",),
    provides=Annotation,
    settings={"settings": "annotate", "corenlp": "corenlp"},
    libraries=("lingua-language-detector",),
    fetch="annotate.install:fetch",
    check="annotate.java:find_jvm",
    title="Parsing sentences",
)
