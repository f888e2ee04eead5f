# One for all labels: the best mean of micro and macro F-beta on validation. Or threshold=0.3.
value: f_beta
