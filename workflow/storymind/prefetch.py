"""Fetches all that a run will need, so that it can go on without a network."""

import transformers

from storymind.annotate.install import corenlp_jars
from storymind.annotate.java import find_jvm
from storymind.config import Pretrained, load_config
from storymind.dag.variants import overrides_of
from storymind.desires.manifest import JudgeManifest
from storymind.model.backbone import load_pretrained, load_tokenizer
from storymind.setup import Setup


def prefetch(setup: Setup) -> None:
    find_jvm()
    corenlp_jars()
    config = setup.config
    variants = [
        load_config(config.model_dump(), *overrides_of(v)) for v in config.experiments.variants.values()
    ]
    encoders = [encoder for one in (setup, *map(Setup, variants)) for encoder in encoders_of(one)]
    for name, revision in dict.fromkeys((encoder.name, encoder.revision) for encoder in encoders):
        load_tokenizer(name, revision)
        load_pretrained(transformers.AutoModel, name, revision, use_safetensors=True)


def encoders_of(setup: Setup) -> list[Pretrained]:
    config = setup.config
    return [
        setup.encoder if setup.trains else setup.manifest.architecture.encoder,
        config.desires.encoder if setup.learns == "desires" else JudgeManifest.load(setup.judge).encoder,
        config.baselines.sentence_encoder,
        *(teacher.encoder for teacher in config.teachers if setup.pretraining == "pretrain"),
    ]
