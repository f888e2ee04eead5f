# @package _global_
# BERT, fine-tuned.
defaults:
  - /experiment/paper

model:
  name: bert
