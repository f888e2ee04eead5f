# Which model labels texts best? zhspell train sweep=classify_models [data=…]
experiment: classify
model: bert_linear,bert,cnn,gru,lstm,bilstm,rcnn,c_lstm,hierarchical,linear,mlp,boosting,lsi_linear,lsi_mlp,lsi_boosting
