# The signed rule beside Hebb's, both under the signed rule's protocol.
family: gold
n: 511
load: [0.5, 1]
rule: [hebb, signed]
update: sync
diagonal: keep
cycles: [read, fail]
noise: 0:0.3:0.01
