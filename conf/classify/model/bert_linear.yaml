# @package _global_
# BERT and the linear baseline, with their scores blended as validation favours.
defaults:
  - bert
  - /baseline

model:
  name: bert_linear
  with_linear: true
