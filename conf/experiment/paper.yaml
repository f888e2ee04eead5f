# @package _global_
# The paper's network and settings, with none of zhspell's additions. Its comparisons are in paper/.
defaults:
  - override /model: soft_masked
  - override /data: sighan

model:
  bigram_weight: 0.0
  prior: false
  hide: 0.0
  residual: plain
  argmax_only: true
  freeze_embeddings: false
  frozen_share: 0.0
  dropout: 0.1
threshold:
  value: 0.0
data:
  batch_tokens: 12800  # about 320 sentences
synthesis:
  error_rate: 0.15
  clean_share: 0.0
  near_sound: 0.0
  look_alike: 0.0
  random: 0.2
optimizer:
  lr: 2.0e-5
  detector_lr: 2.0e-5
  weight_decay: 0.0
  warmup: 0.0
  final_lr_share: 1.0
  clip_norm: 0.0
