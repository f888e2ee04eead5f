# @package _global_
epochs: 12               # a pass over remembered states is cheap
model:
  name: bert
  backbone: google-bert/bert-base-chinese
  layers: 9              # the lowest so many, which serve better than the top; null keeps all
  frozen_share: 1.0      # of those, from the bottom. Below 1, every pass costs more than the first
  freeze_embeddings: true
  projection: 256        # the size of a dense layer on each state
  pooling: max           # last (which is [CLS]), max, mean or attention
  batch_norm: false
  dropout: 0.4
loss:
  power: 0.25
optimizer:
  lr: 2.0e-3
