# @package _global_
# What the scikit-learn models share.
model:
  features: tfidf
  ngrams: 2        # of characters, from 1 up to this
  min_count: 2     # texts that an n-gram must occur in
