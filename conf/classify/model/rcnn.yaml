# @package _global_
# Lai et al. 2015
defaults:
  - /network

model:
  name: rcnn
  encoder: {bidirectional: true}
  mix_embeddings: true
