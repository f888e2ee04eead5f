# @package _global_
# Label whole texts. Its settings, models and data are in conf/classify/.
task: classify
