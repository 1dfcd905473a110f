"""Fetches all that a run will need, so that it can go on without a network."""

import transformers

from storymind.annotate.install import corenlp_jars
from storymind.annotate.java import find_jvm
from storymind.config import Pretrained
from storymind.desires.manifest import JudgeManifest
from storymind.model.backbone import load_pretrained, load_tokenizer
from storymind.setup import Setup


def prefetch(setup: Setup) -> None:
    find_jvm()
    corenlp_jars()
    config = setup.config
    encoders: list[Pretrained] = [
        setup.encoder if setup.trains else setup.manifest.architecture.encoder,
        config.desires.encoder if setup.learns == "desires" else JudgeManifest.load(setup.judge).encoder,
    ]
    if setup.pretraining == "pretrain":
        encoders += [teacher.encoder for teacher in config.teachers]
    for encoder in encoders:
        load_tokenizer(encoder.name, encoder.revision)
        load_pretrained(transformers.AutoModel, encoder.name, encoder.revision, use_safetensors=True)
