# @package _global_
# Model-written sentences that ship with zhspell.
budget: 100_000  # about one pass
data:
  train: embedded
  val: embedded
  test: embedded
