# @package _global_
# Model-written sentences that ship with zhspell.
validations: 1  # 300 easy sentences would often prefer a half-trained model by chance
data:
  train: embedded
  val: embedded
  test: embedded
