# The load at which half of the patterns are still stable.
search: capacity
n: 256
rule: [hebb, storkey, projection, margin, robust]
max-steps: 1
