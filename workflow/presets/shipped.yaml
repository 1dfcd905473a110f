# Trains the shipped model of needs, motives and emotions from the public encoder alone.
graph:
  connectives: resources/connectives.yaml
tune:
  start: scratch
  epochs: 4
  learning_rate: 8.0e-4
