# The settings of experiment=classify. The loss, trainer and logger groups are spelling's.
defaults:
  - run
  - _self_
  - model: bert_linear
  - loss: weighted
  - threshold: f_beta
  - data: cail_divorce
  - trainer: auto
  - logger: wandb
  - experiment: classify
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

budget: 5_000_000        # unpadded characters, repeats included; sets the learning-rate schedule
epochs: 6                # also stop after this many passes
validations: 1           # spread evenly over the run

model:
  output: auto           # sigmoid or softmax; auto takes softmax if each text has exactly one label

threshold:
  min_support: 10        # validation texts that a label needs for a threshold of its own

data:
  # Each split is a file, or the name of a public set.
  train: null
  val: null              # null splits one off from the training data, by document
  test: null
  fold: null             # test on this part of data.train, from 0, in place of data.test
  folds: 5
  val_share: 0.125
  val_size: 2000         # the most texts to split off
  encoding: null         # these six are found from the files, unless given
  separator: null
  text_column: null
  labels_column: null
  document_column: null
  label_separator: null
  stop_words: null       # a file of words to remove from every text, one a line
  keep_overlap: false    # train on texts that also occur in val or test
  max_unusable: 0.2      # stop if a larger share of a file's rows cannot be used
  batch_tokens: 1024     # on each device, padding included
  workers: 0

# A pass shows a text (mean support / support of its rarest label) ** power times.
sampling:
  over: 0.0              # the power where that is above 1
  under: 0.0             # and where it is below; having no label counts as a label

noise:
  drop: 0.0              # the chance that training drops a character
  swap: 0.0              # or swaps it with the next

optimizer:
  lr: 3.0e-3
  backbone_lr: 1.0e-4
  clip_norm: 20.0        # the loss is a sum over the labels
