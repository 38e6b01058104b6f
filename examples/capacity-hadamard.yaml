# As capacity-sequences.yaml, at the lengths that Hadamard matrices have.
search: capacity
family: hadamard
n: [64, 128, 256, 512, 1024, 2048, 4096, 8192]
noise: 0.1
