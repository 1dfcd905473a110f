# Trains the shipped desire model from the public entailment model alone.
learn: desires
desires:
  tune:
    start: scratch
    learning_rate: 6.0e-4
