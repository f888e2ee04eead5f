# @package _global_
# Gradient-boosted trees.
defaults:
  - /baseline

model:
  name: boosting
  estimator: boosting
