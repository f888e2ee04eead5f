# Which loss and threshold suit rare labels? The thresholds share a training.
experiment: classify
model: cnn,bilstm
loss: plain,weighted,dynamic
threshold: 0.5,f_beta,per_label
