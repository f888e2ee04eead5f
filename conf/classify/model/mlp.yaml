# @package _global_
# One hidden layer. The number of passes is chosen on validation.
defaults:
  - /baseline

model:
  name: mlp
  estimator: mlp
