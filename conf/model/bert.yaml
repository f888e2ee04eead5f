# @package _global_
model:
  name: bert
  prior: true         # favour candidates that sound or look like the typed character
  hide: 0.15          # masked fine-tuning: the share of right characters hidden in training
  frozen_share: 0.25  # of the backbone's layers, from the bottom
  adapter_rank: 0     # above 0, the other layers learn only a change of this rank
  argmax_only: false  # offer only a replacement that is likelier than the typed character
  second_pass: false  # read a sentence again with its surest edit made, if it may have more errors
  bigram_weight: 0.6  # favour edits that make character pairs of the training text; 0 for none
  typo_bonus: 0.0     # favour edits that mend a typo seen in the training pairs
loss:
  power: 0.25         # here the weight falls on correction, which bears less of it
