name: wandb              # offline when there is no key
project: zhspell
entity: null
upload_sentences: false  # let the table of mistakes hold sentences from your own files
