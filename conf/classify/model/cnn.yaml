# @package _global_
defaults:
  - /network

model:
  name: cnn
  encoder: {convolutions: 2, layers: 0, size: 256}
