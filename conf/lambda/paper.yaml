# The weight of correction against detection. Any number from 0 to 1 works too: lambda=0.5.
value: 0.8
