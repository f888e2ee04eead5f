# @package _global_
# What the models with embeddings of their own share.
model:
  encoder: {convolutions: 0, layers: 1, cell: lstm, bidirectional: false, size: 128}
  pooling: max           # last, max, mean or attention
  hierarchical: false    # pool each sentence's characters, then encode and pool the sentences
  mix_embeddings: false  # join each state with its character's embedding before pooling
  batch_norm: false
  dropout: 0.2
  min_count: 2           # rarer characters are read as unknown
  embedding_size: 128
  embeddings: null       # start from the backbone's (bert), or from a word2vec text file
  freeze_embeddings: false
  backbone: google-bert/bert-base-chinese
