package pattern

import (
	"fmt"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/random"
)

var goldLengths = lengths{1, degrees(3, 23, 1) &^ degrees(4, 20, 4), "2^r - 1, for an r from 3 to 23 that 4 does not divide"}

func checkGold(s Spec) error {
	err := goldLengths.check(s.Family+" has no sequences", s.N)
	if err == nil && s.M > s.N+2 {
		return fmt.Errorf("m is %d, but %s has only n + 2 = %d members at n = %d", s.M, s.Family, s.N+2, s.N)
	}
	return err
}

func checkGoldShifts(s Spec) error { return checkMembers(s, goldLengths, func(n int) int { return n }) }

// A goldSet is a preferred pair. Its members are v plus u shifted by 0 to n-1, then v, then u.
type goldSet struct{ u, v cycle }

func newGoldSet(n int) goldSet {
	decimation := 3 // 2^k + 1 gives a preferred pair where degree/gcd(degree, k) is odd
	if degreeOf(n)%2 == 0 {
		decimation = 5
	}
	u := mSequence(n)
	return goldSet{u, u.decimated(0, decimation)}
}

// addTo adds a member, shifted by a phase below n, to a row.
func (g goldSet) addTo(row Bits, member, phase int) {
	switch n := g.u.n; member {
	case n:
		g.v.addTo(row, phase)
	case n + 1:
		g.u.addTo(row, phase)
	default:
		g.v.addTo(row, phase)
		g.u.addTo(row, (member+phase)%n)
	}
}

func goldDrawer(s Spec) Drawer {
	gold := newGoldSet(s.N)
	return func(set *Set, stream random.Stream, threads *crew.Crew) {
		members := choose(stream, max(s.N, s.M), s.M)
		sumRows(set, threads, 0, func(row Bits, p int) { gold.addTo(row, int(members[p]), 0) })
		if s.M > s.N { // v and u have no sign
			return
		}
		if set.Negative == nil {
			set.Negative = NewBits(s.M)
		}
		clear(set.Negative)
		for p, member := range members { // member μ has λ = (-1)^Tr(a^-μ)
			set.Negative[p/64] |= gold.u.terms.Bit(s.N-int(member)) << (p % 64)
		}
	}
}

func goldPhasesDrawer(s Spec) Drawer {
	gold := newGoldSet(s.N)
	return func(set *Set, stream random.Stream, threads *crew.Crew) {
		members := choose(stream, max(s.N, s.M), s.M)
		sumRows(set, threads, 0, func(row Bits, p int) {
			source := rowSource(stream, p)
			gold.addTo(row, int(members[p]), int(source.UpTo(uint64(s.N-1))))
		})
	}
}

func goldShiftsDrawer(s Spec) Drawer {
	gold := newGoldSet(s.N)
	return func(set *Set, stream random.Stream, threads *crew.Crew) {
		source := trialSource(stream)
		member, phases := int(source.UpTo(uint64(s.N-1))), choose(stream, s.N, s.M)
		sumRows(set, threads, 0, func(row Bits, p int) { gold.addTo(row, member, int(phases[p])) })
	}
}
