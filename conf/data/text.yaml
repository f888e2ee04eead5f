# Your own clean text, with errors synthesized: data.train=FILE
clean: true
