# @package _global_
# p is drawn at random.
defaults:
  - /experiment/paper

model:
  masking: random
