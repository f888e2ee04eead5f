init: null
seed: 0
budget: 9000
epochs: null
beta: 1.0
validations: 1
patience: null
checkpoint_seconds: 120
sweep: null
model:
  backbone: backbone
  freeze_embeddings: false
  dropout: 0.0
  embedding_noise: 0.0
  name: soft_masked
  prior: true
  hide: 0.15
  frozen_share: 0.25
  argmax_only: false
  residual: gated
  masking: soft
  hard_mask_above: 0.9
  encoder:
    convolutions: 0
    cell: gru
    layers: 1
    bidirectional: true
    size: 4
loss:
  power: 0.5
  name: plain
threshold:
  beta: 1.0
  max_fpr: 0.05
  value: f_beta
data:
  train: train.tsv
  val: val.tsv
  test: null
  weights: null
  clean: false
  train_targets: null
  val_targets: null
  test_targets: null
  encoding: null
  separator: null
  source_column: null
  target_column: null
  confusions: null
  resynthesize: 0.0
  val_size: 500
  keep_overlap: false
  unequal_as_misses: false
  max_unusable: 0.2
  batch_tokens: 128
  workers: 0
synthesis:
  error_rate: 0.05
  clean_share: 0.15
  near_sound: 0.15
  look_alike: 0.12
  random: 0.0
sampling:
  errors: 1.0
  clean: 1.0
  hardest_by: null
  bootstrap: false
optimizer:
  lr: 0.02
  detector_lr: 0.01
  prior_lr: 0.01
  weight_decay: 0.01
  warmup: 0.05
  final_lr_share: 0.0
  clip_norm: 1.0
  sgd_after: null
  sgd_lr_factor: 10.0
lambda:
  value: 0.8
trainer:
  accelerator: cpu
  devices: 1
  precision: 32
logger:
  name: none
