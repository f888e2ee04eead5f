# The best F-beta for each label with threshold.min_support; the shared one for the others.
value: per_label
