# @package _global_
defaults:
  - /network

model:
  name: gru
  encoder: {cell: gru}
  pooling: last
