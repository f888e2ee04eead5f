# CAIL 2019: sentences of divorce judgments, with 20 labels.
train: cail_divorce
fold: 0
