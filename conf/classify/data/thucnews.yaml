# THUCNews titles, each in one of 10 classes.
train: thucnews_dev
test: thucnews_test
