# @package _global_
# Logistic regression. Its penalty and class weights are chosen on validation.
defaults:
  - /baseline

model:
  name: linear
  estimator: linear
