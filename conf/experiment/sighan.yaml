# @package _global_
# For SIGHAN15. Wang271K is for research use.
defaults:
  - override /data: files

budget: 1_000_000
validations: 2
model:
  adapter_rank: 16
  second_pass: true
optimizer:
  lr: 5.0e-5
data:
  train: [sighan_train, wang271k_parts, tatoeba, embedded]
  weights: [2, 0.5, 0.5, 1.5]
  val_from: sighan_train
  test: sighan15
  resynthesize: 0.25  # SIGHAN's sentences come round several times
  batch_tokens: 768
