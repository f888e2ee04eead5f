# The paper's three values of λ.
experiment: paper
lambda: 0.8,0.5,0.2
data.batch_tokens: 384
