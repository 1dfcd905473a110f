import os

from snakemake.utils import min_version

min_version("9.27")


configfile: os.path.join(workflow.basedir, "config.yaml")


include: "workflow/rules/common.smk"
include: "workflow/rules/download.smk"
include: "workflow/rules/ingest.smk"
include: "workflow/rules/annotate.smk"
include: "workflow/rules/characters.smk"
include: "workflow/rules/graph.smk"
include: "workflow/rules/states.smk"
include: "workflow/rules/distillation.smk"
include: "workflow/rules/desires.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/paper.smk"
include: "workflow/rules/targets.smk"


rule all:
    default_target: True
    input:
        rules.publish.output,
