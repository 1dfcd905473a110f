rule infer:
    input:
        graphs=shard("graph"),
        scores=shard("predict"),
        model=trained("train"),
    output:
        labellings=directory(shard("infer")),
    log:
        result("infer", "{shard}.log"),
    conda:
        "../../envs/solvers.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000),
    script:
        "../scripts/infer.py"
