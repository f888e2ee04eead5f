# Trains once: the later jobs score the first one's checkpoint.
threshold: f_beta,max_fpr,0.3,0.5,0.7,0.9
