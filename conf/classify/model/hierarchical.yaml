# @package _global_
# Yang et al. 2016
defaults:
  - /network

model:
  name: hierarchical
  encoder: {cell: gru, bidirectional: true}
  pooling: attention
  hierarchical: true
