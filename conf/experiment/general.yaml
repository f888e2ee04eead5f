# @package _global_
# For text of any domain. CSCD-NS is for academic use only, and Wang271K for research.
budget: 700_000
validations: 1
model:
  adapter_rank: 16
  second_pass: true
threshold:
  value: 0.75  # tuned on CSCD-NS alone it is lower, and changes more clean text of other domains
data:
  train: [cscd_dev, sighan_train, wang271k_parts, wikipedia, embedded]
  weights: [1.2, 0.2, 0.3, 0.25, 1.5]
  val: null
  val_from: cscd_dev
  test: cscd_test
  resynthesize: 0.25
