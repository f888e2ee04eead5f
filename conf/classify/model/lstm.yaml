# @package _global_
defaults:
  - /network

model:
  name: lstm
  pooling: last
