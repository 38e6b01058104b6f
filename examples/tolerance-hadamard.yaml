# As tolerance-sequences.yaml, at the lengths that Hadamard matrices have.
search: tolerance
family: hadamard
n: [64, 128, 256, 512, 1024, 2048, 4096, 8192]
load: [0.015, 0.06, 0.3]
