# The paper's network on less text. Each budget is under one pass, so it is the training set's size.
experiment: paper
budget: 10_000,20_000,40_000
data.batch_tokens: 384
