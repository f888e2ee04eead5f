# @package _global_
# For a GPU: general, with all of Wang271K and the CSCD-NS training set. It has not been run.
defaults:
  - general

budget: 100_000_000
validations: 10
model:
  frozen_share: 0.0
  adapter_rank: 0
optimizer:
  lr: 5.0e-5
data:
  train: [cscd_train, sighan_train, wang271k, wikipedia, embedded]
  weights: [2, 2, 1, 1, 2]
  val: cscd_dev
  val_from: null
  batch_tokens: 8192
  workers: 2
