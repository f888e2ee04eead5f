# @package _global_
model:
  name: bert
  backbone: google-bert/bert-base-chinese
  layers: 3              # the lowest so many; null keeps all
  frozen_share: 0.0      # of those, from the bottom
  freeze_embeddings: true
  pooling: max           # last (which is [CLS]), max, mean or attention
  batch_norm: false
  dropout: 0.1
budget: 800_000
data:
  batch_tokens: 768
