# The paper's network on less text. Each budget is under one pass, so it is the training set's size.
experiment: paper
budget: 62_500,125_000,250_000
data.batch_tokens: 384
