# Words of linear codes. At n = 255, bch:63 has 512 words, any two of them nearly orthogonal or opposite.
search: capacity
code: [hamming, bch:8, bch:47, bch:63, random:9]
n: 255
noise: 0.1
