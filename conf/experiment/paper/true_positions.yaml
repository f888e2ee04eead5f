# @package _global_
# An upper bound: p is 1 at the errors and 0 elsewhere, in scoring too. Its model cannot correct text.
defaults:
  - /experiment/paper

model:
  masking: true_positions
