# Trains the shipped model of needs, motives and emotions from public encoders alone.
graph:
  connectives: resources/connectives.yaml
pretrain:
  objective: teacher
  input: [corpus:rocstories]
tune:
  start: scratch
  epochs: 2
