# Your own table with text and labels columns: data.train=FILE [data.val=FILE] [data.test=FILE]
train: null
