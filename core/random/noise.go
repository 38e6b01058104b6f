package random

// Draws sets k bits among the first n of mask, drawn with replacement, and clears the rest.
func (s Source) Draws(mask []uint64, n, k int) {
	clear(mask)
	for range k {
		i := s.below(n)
		mask[i/64] |= 1 << (i % 64)
	}
}

// Bernoulli sets each of the first n bits of mask with some chance, and clears the rest.
func (s Source) Bernoulli(mask []uint64, n int, chance float64) {
	clear(mask)
	limit := uint64(chance * (1 << 62))
	for i := range n {
		mask[i/64] |= (s.pcg.Uint64()>>2 - limit) >> 63 << (i % 64)
	}
}

// Swaps sets that many bits of mask where the first n of state are 1, and as many where they are 0, and clears the rest.
func (s Source) Swaps(mask, state []uint64, n, pairs int) {
	clear(mask)
	for left := [2]int{pairs, pairs}; left[0]+left[1] > 0; {
		i := s.below(n)
		if side := state[i/64] >> (i % 64) & 1; left[side] > 0 && mask[i/64]>>(i%64)&1 == 0 {
			mask[i/64] |= 1 << (i % 64)
			left[side]--
		}
	}
}
