# The settings that spelling (train.yaml) and labelling (classify/train.yaml) share.
seed: 0
beta: 1.0                # F-beta on validation chooses checkpoints and is a sweep's objective
patience: null           # stop after this many validations with no gain
checkpoint_seconds: 120  # the most work that a crash can lose
sweep: null              # a sweep's folder and W&B group; by default named after what it varies

loss:
  power: 0.5             # a class weight from the training counts is (common / rare) ** power

optimizer:
  weight_decay: 0.01
  warmup: 0.05           # share of the steps
  final_lr_share: 0.0    # 1 keeps the rate constant
  clip_norm: 1.0         # 0 for none
  sgd_after: null        # share of the steps after which SGD with momentum takes over from AdamW
  sgd_lr_factor: 10.0

hydra:
  output_subdir: null    # config.yaml is written once the folder is known to be free
  run:
    dir: outputs/${now:%Y-%m-%d_%H-%M-%S}
  sweep:
    dir: outputs/${sweep}
    subdir: .            # each job's folder is named after its settings and data
  job:
    chdir: false
