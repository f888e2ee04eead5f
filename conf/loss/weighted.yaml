name: weighted
weight: null  # of a wrong character; null takes it from the training counts, by loss.power
