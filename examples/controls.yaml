# Gold patterns beside sets that each keep one of their properties. Ties hold, so that no sign is special.
search: capacity
family: [random, gold, mseq, gold-phases, gold-shifts]
n: [127, 511, 2047]
noise: 0.1
tie: hold
