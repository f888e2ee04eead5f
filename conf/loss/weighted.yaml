name: weighted
weight: null  # of the rare class; null takes it from the training counts, by loss.power
