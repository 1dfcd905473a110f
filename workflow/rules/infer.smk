rule infer:
    input:
        graphs=shard("graph"),
        scores=shard("predict"),
        model=model_after("training"),
    output:
        labellings=directory(versioned("infer", "{shard}")),
    log:
        versioned("infer", "{shard}.log"),
    conda:
        "../../envs/tables.yaml"
    threads: 1
    resources:
        **needs(3000, 60),
    params:
        variant=variant,
    script:
        "../scripts/infer.py"
