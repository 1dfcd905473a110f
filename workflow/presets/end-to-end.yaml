# The paper's recipe and LC on a short schedule, for the target `experiments`. It needs a GPU.
experiments:
  seeds: [0]
  variants:
    ENG:
      presets: paper
      settings: &short
        tune: {epochs: 3, warm_up: 0.06, learning_rate: 5.0e-5, accumulate: 1}
        infer: {threshold: tuned}
    LC: {presets: [paper, lc], settings: *short}
