# @package _global_
# Zhou et al. 2015
defaults:
  - /network

model:
  name: c_lstm
  encoder: {convolutions: 1}
  pooling: last
