# After `paper`: the LC baseline of Gaonkar et al. (2020). The label sentence gives it the labels' semantics.
network:
  graph_layers: 0
  label_correlation: true
