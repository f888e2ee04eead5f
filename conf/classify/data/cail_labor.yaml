# CAIL 2019: sentences of labour judgments, with 20 labels.
train: cail_labor
fold: 0
