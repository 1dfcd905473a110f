# ENG+IL+ST of Lee et al. (2021): the same with state transitions.
potentials:
  training: local
  optimizer: sgd
infer:
  enable: [need_excludes_other_motives, positive_excludes_others]
  disable: [motive_implies_need]
  transition_weight: 1
  threshold: 0.5
