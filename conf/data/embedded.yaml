# @package _global_
# Model-written sentences that ship with zhspell.
validations: 1  # 300 easy sentences would often prefer a half-trained model by chance
beta: 0.5       # their F1 hardly tells thresholds apart, and on real text a low one does harm
model:
  bigram_weight: 0.0  # these sentences are not of your domain
data:
  train: embedded
  val: embedded
  test: embedded
