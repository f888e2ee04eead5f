# @package model.encoder
convolutions: 0
cell: lstm
layers: 1
bidirectional: true
size: 256
