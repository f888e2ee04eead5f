# @package _global_
# Without the residual connection.
defaults:
  - /experiment/paper

model:
  residual: none
