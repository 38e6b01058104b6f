# The noise that each rule corrects, as random patterns fill the network.
search: tolerance
n: 256
load: [0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.75, 1]
rule: [hebb, storkey, projection, margin, robust]
max-steps: 100
