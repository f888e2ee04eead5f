# @package model.encoder
convolutions: 0
cell: lstm
layers: 1
bidirectional: false
size: 256
