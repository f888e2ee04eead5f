name: bert
argmax_only: false # offer only a replacement that is likelier than the typed character
prior: true        # favour candidates that sound or look like the typed character
hide: 0.15         # masked fine-tuning: the share of right characters hidden in training
frozen_share: 0.25 # of the backbone's layers, from the bottom
