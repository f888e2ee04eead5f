# @package _global_
defaults:
  - bert

model:
  name: soft_masked
  residual: gated  # scaled by a learnt gate that starts at 0; or plain, as in the paper; or none
  masking: soft    # or the paper's comparisons: hard, random, true_positions
  hard_mask_above: 0.9
loss:
  power: 0.5
