# From a few words of a code up to all 512 of them.
code: [bch:63, random:9]
n: 255
m: [8, 16, 24, 32, 48, 64, 80, 96, 112, 128, 192, 256, 384, 512]
rule: [hebb, projection]
noise: 0.1
