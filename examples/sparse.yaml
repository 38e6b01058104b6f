# The load at which 19 probes in 20, with one firing neuron moved, are recalled exactly.
search: capacity
target: 0.05
n: 1000
activity: [0.01, 0.02, 0.05, 0.1, 0.2, 0.5]
rule: [covariance, willshaw]
flips: 2
max-steps: 50
precision: 0.02
