# @package model.encoder
convolutions: 0
cell: gru
layers: 2
bidirectional: true
size: 256
