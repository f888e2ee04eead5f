# @package _global_
# For text of any domain. CSCD-NS is for academic use only, and Wang271K for research.
budget: 4_000_000
validations: 4
data:
  train: [cscd_dev, sighan_train, wang271k_parts, wikipedia, embedded]
  weights: [2, 0.5, 0.5, 0.5, 2]
  val: null
  val_from: cscd_dev
  test: cscd_test
  resynthesize: 0.25
