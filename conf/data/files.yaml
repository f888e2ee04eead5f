# Your own pairs: data.train=FILE [data.val=FILE] [data.test=FILE]
clean: false
