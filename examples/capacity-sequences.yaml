# The load at which half of the probes, a tenth wrong, are recalled exactly.
search: capacity
family: [random, gold, kasami, kasami-large]
n: [63, 127, 255, 511, 1023, 2047, 4095, 8191]
noise: 0.1
