# @package _global_
# For SIGHAN15. Wang271K is for research use.
defaults:
  - override /data: files

budget: 500_000
validations: 1
model:
  hide: 0.05
  adapter_rank: 16
  second_pass: true
  typo_bonus: 1.5
optimizer:
  lr: 6.5e-5
data:
  train: [sighan_train, sighan15_train, wang271k_parts, tatoeba, embedded]
  weights: [1.1, 1.0, 0.2, 0.15, 0.6]  # one pass fills the budget, so every SIGHAN pair is seen
  val_from: sighan_train
  test: sighan15
  batch_tokens: 768
