# @package _global_
# A character is hidden whole when p is above model.hard_mask_above.
defaults:
  - /experiment/paper

model:
  masking: hard
