# @package _global_
# For text of any domain. CSCD-NS is for academic use only, and Wang271K for research.
defaults:
  - override /data: files

budget: 1_200_000
validations: 1
model:
  bigram_weight: 0.0  # they suit one domain
  adapter_rank: 16
  second_pass: true
  typo_bonus: 1.5
optimizer:
  lr: 4.5e-5
threshold:
  value: 0.85  # tuned on CSCD-NS alone it is lower, and changes more clean text of other domains
data:
  train: [cscd_dev, sighan_train, wang271k_parts, wikipedia, embedded]
  weights: [1.2, 0.2, 0.3, 0.25, 1.5]
  val_from: cscd_dev
  test: cscd_test
  resynthesize: 0.25
  batch_tokens: 768
