# The noise at which half of the probes are recalled exactly.
search: tolerance
family: [random, gold, kasami, kasami-large]
n: [63, 127, 255, 511, 1023, 2047, 4095, 8191]
load: [0.015, 0.06, 0.3]
