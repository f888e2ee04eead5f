# SIGHAN's 2013-15 training sets and the embedded sentences; tested on SIGHAN15.
train: [sighan_train, embedded]
test: sighan15
