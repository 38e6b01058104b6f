# The noise that the signed rule corrects, beside Hebb's with and without a diagonal.
search: tolerance
family: gold
n: 511
load: [0.125, 0.25, 0.5, 0.75, 1]
rule: [hebb, signed]
update: sync
diagonal: [zero, keep]
cycles: read
