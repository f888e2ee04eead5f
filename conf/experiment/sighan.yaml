# @package _global_
# For SIGHAN15. Wang271K is for research use.
budget: 1_500_000
validations: 3
model:
  adapter_rank: 16
  second_pass: true
data:
  train: [sighan_train, wang271k_parts, tatoeba, embedded]
  weights: [2, 0.5, 1, 2]
  val: null
  val_from: sighan_train
  test: sighan15
  resynthesize: 0.25  # SIGHAN's sentences come round several times
