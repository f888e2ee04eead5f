# Which model and loss? zhspell train sweep=losses [data=… seed=0,1,2]
model: detector,bert,soft_masked
loss: plain,weighted,dynamic
