# The best F-beta on validation. A number works too: threshold=0.3.
value: f_beta
