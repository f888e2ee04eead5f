# The paper's comparisons of networks.
experiment: paper,paper/bert,paper/pretrained,paper/no_residual,paper/hard_masking,paper/random_masking,paper/true_positions
data.batch_tokens: 384  # its batches of 320 sentences would leave a small budget too few steps
