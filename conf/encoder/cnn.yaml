# @package model.encoder
convolutions: 3
layers: 0
size: 256
