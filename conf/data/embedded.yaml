# Model-written sentences that ship with zhspell.
train: embedded
val: embedded
test: embedded
