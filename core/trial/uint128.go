package trial

import "math/bits"

// A Uint128 is an integer that outgrows 64 bits.
type Uint128 struct{ High, Low uint64 }

// Product returns a times b, in full.
func Product(a, b uint64) Uint128 {
	high, low := bits.Mul64(a, b)
	return Uint128{high, low}
}

func (a Uint128) atMost(b Uint128) bool { return a.High < b.High || a.High == b.High && a.Low <= b.Low }
