# @package _global_
# Adapt a trained model to your clean text: init=RUN data.train=FILE
defaults:
  - override /data: text

budget: 50_000  # bigrams bring most of the gain, and a longer run does worse on nearby text
validations: 1
model:
  adapter_rank: 16
  second_pass: true
optimizer:
  lr: 2.0e-5
