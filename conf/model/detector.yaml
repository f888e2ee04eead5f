# @package _global_
# Finds errors and does not correct them. Small, so it gets through far more text.
budget: 3_000_000
model:
  name: detector
