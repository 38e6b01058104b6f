# The classic capacity, which allows a few wrong bits, and its limit for large n.
search: capacity
n: [256, 512, 1024, 2048, 4096, 8192]
min-overlap: 0.9
