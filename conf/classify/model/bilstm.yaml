# @package _global_
defaults:
  - /network

model:
  name: bilstm
  encoder: {bidirectional: true}
  pooling: attention
