# @package model.encoder
convolutions: 0
cell: gru
layers: 1
bidirectional: true
size: 256
