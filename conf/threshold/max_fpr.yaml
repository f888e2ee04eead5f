# The best recall on validation with a false-positive rate of threshold.max_fpr at most.
value: max_fpr
