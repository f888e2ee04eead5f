# @package _global_
# BERT, not fine-tuned.
defaults:
  - /experiment/paper

epochs: 0
model:
  name: bert
