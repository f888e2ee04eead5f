# @package _global_
# Adapt a trained model to your clean text: init=RUN data.train=FILE
defaults:
  - override /data: text

budget: 500_000
validations: 1
model:
  adapter_rank: 16
  second_pass: true
