# The weight applies only while the model gets the position wrong.
defaults:
  - weighted

name: dynamic
