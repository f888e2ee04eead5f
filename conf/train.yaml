defaults:
  - run
  - _self_
  - model: soft_masked
  - encoder: bigru
  - loss: plain
  - threshold: f_beta
  - lambda: paper
  - data: embedded
  - trainer: auto
  - logger: wandb
  - experiment: null
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

init: null               # fine-tune onward from this saved model or Hugging Face checkpoint
budget: 250_000          # unpadded characters, repeats included; sets the learning-rate schedule
epochs: null             # also stop after this many passes
validations: 2           # spread evenly over the run

model:
  backbone: google-bert/bert-base-chinese  # a BERT-like masked language model, by name or folder
  freeze_embeddings: true
  dropout: 0.0
  embedding_noise: 0.0   # Gaussian, relative to each embedding's own spread

threshold:
  beta: ${beta}          # for threshold=f_beta
  max_fpr: 0.05          # for threshold=max_fpr: the share of clean sentences that may change

data:
  # Each split is a file, the name of a public set, `embedded`, or a list of these.
  train: null
  val: null              # null splits one off from the training data
  test: null
  weights: null          # for each entry of data.train, the times that a pass shows its sentences
  clean: false           # data.train is clean text
  train_targets: null    # the second of two line-parallel files
  val_targets: null
  test_targets: null
  encoding: null         # these four are found from the files, unless given
  separator: null
  source_column: null
  target_column: null
  confusions: null       # a table of your own to synthesize errors from
  resynthesize: 0.0      # the share of real pairs whose errors give way to synthetic ones
  val_size: 500          # sentences to split off, and a tenth of the data at most
  val_from: null         # the entry of data.train to split them from; null takes any
  keep_overlap: false    # train on sentences that also occur in val or test
  unequal_as_misses: false  # score pairs of unequal length, instead of leaving them out
  max_unusable: 0.2      # stop if a larger share of a training file's rows cannot be used
  batch_tokens: 384      # on each device, padding included
  workers: 0

synthesis:
  error_rate: 0.05       # of the Han characters in a sentence with errors; at least one
  clean_share: 0.15      # of sentences
  near_sound: 0.15       # shares of the errors, by kind; the rest are homophones
  look_alike: 0.12
  random: 0.0

sampling:
  errors: 1.0            # times that a pass shows each pair with errors
  clean: 1.0             # the share of the pairs with none that a pass shows
  hardest_by: null       # a trained model: keep the clean pairs that it doubts most
  bootstrap: false       # train on a bootstrap sample, for bagging

optimizer:
  lr: null               # of the backbone; null takes a lower rate for a longer run
  detector_lr: 2.0e-3
  prior_lr: 1.0e-2
