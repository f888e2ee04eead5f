# @package _global_
defaults:
  - mlp

model:
  name: lsi_mlp
  features: lsi
  topics: 300
