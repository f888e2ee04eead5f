# @package _global_
defaults:
  - linear

model:
  name: lsi_linear
  features: lsi
  topics: 300
