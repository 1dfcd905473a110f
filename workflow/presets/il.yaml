# ENG+IL of Lee et al. (2021): neural potentials under their inter-label rules.
potentials:
  training: local
  optimizer: sgd
infer:
  enable: [need_excludes_other_motives, positive_excludes_others]
  disable: [motive_implies_need]
  transition_weight: 0
  threshold: 0.5
