# @package _global_
defaults:
  - boosting

model:
  name: lsi_boosting
  features: lsi
  topics: 300
