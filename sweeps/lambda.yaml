# How much should correction count against detection? Only Soft-Masked BERT has both.
model: soft_masked
lambda: 0.2,0.5,0.8,1.0
