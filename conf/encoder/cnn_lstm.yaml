# @package model.encoder
convolutions: 1
cell: lstm
layers: 1
bidirectional: true
size: 256
