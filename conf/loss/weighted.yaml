name: weighted
weight: null  # of a wrong character; null takes (right / wrong) ** power from the training counts
power: 0.5
