# wandb sweep sweeps/wandb/bayes.yaml, then wandb agent ID on each machine
method: bayes
metric:
  name: val/objective
  goal: maximize
command: [zhspell, train, "${args_no_hyphens}"]
parameters:
  model:
    value: soft_masked
  loss:
    values: [plain, weighted, dynamic]
  lambda:
    min: 0.5
    max: 1.0
  optimizer.lr:
    distribution: log_uniform_values
    min: 3.0e-5
    max: 4.0e-4
