package pattern

import (
	"fmt"
	"math/bits"
)

// goldPolynomials has a primitive polynomial for each degree with a preferred
// pair, as its terms below the leading one: bit j is the coefficient of x^j.
var goldPolynomials = [...]uint32{
	3: 0x3, 5: 0x5, 6: 0x3, 7: 0x3, 9: 0x11, 10: 0x9, 11: 0x5, 13: 0x1b, 14: 0x2b,
	15: 0x3, 17: 0x9, 18: 0x81, 19: 0x27, 21: 0x5, 22: 0x3, 23: 0x21,
}

func checkGold(s Spec) error {
	nearest := 0
	for degree, polynomial := range goldPolynomials {
		if n := 1<<degree - 1; polynomial != 0 && (nearest == 0 || n-s.N < s.N-nearest) {
			nearest = n
		}
	}
	switch {
	case s.N != nearest:
		return fmt.Errorf("gold has no sequences of n = %d: n must be 2^r - 1, for an r from 3 to 23 that 4 does not divide; the nearest is %d", s.N, nearest)
	case s.M > s.N+2:
		return fmt.Errorf("m is %d, but gold has only n + 2 = %d members at n = %d", s.M, s.N+2, s.N)
	}
	return nil
}

// goldDrawer numbers the members so: v plus u shifted by 0 to n-1, then v, then u.
func goldDrawer(s Spec) Drawer {
	n, degree := s.N, bits.Len(uint(s.N))
	decimation := 3 // 2^k + 1 gives a preferred pair where degree/gcd(degree, k) is odd
	if degree%2 == 0 {
		decimation = 5
	}
	u, v := traceSequence(degree, 2*n), NewBits(n)
	for t := range n {
		v[t/64] |= u.Bit(t*decimation%n) << (t % 64)
	}
	return memberDrawer(max(n, s.M), func(row Bits, index int) {
		shift := uint(index % 64)
		for w := range (n + 63) / 64 {
			switch { // a sequence's 0 is +1
			case index < n:
				row[w] = ^(v[w] ^ (u[index/64+w]>>shift | u[index/64+w+1]<<(64-shift)))
			case index == n:
				row[w] = ^v[w]
			default:
				row[w] = ^u[w]
			}
		}
		row.Trim(n)
	})
}

// traceSequence returns the m-sequence Tr(a^t), for t up to length and a root a of the degree's polynomial.
func traceSequence(degree, length int) Bits {
	taps, sequence := goldPolynomials[degree], NewBits(length+128)
	var last uint32 // the last degree terms, the oldest in bit 0
	for t := 1; t < length; t++ {
		term := uint32(bits.OnesCount32(last & taps))
		if t <= degree { // Newton's identities start the recurrence
			term += uint32(t) * (taps >> (degree - t))
		}
		last = last>>1 | term&1<<(degree-1)
		sequence[t/64] |= uint64(term&1) << (t % 64)
	}
	sequence[0] |= uint64(degree % 2)
	return sequence
}
