package pattern

import (
	"fmt"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/random"
	"github.com/hopsweep/hopsweep/core/walsh"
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

// goldStructure is that of u's shifts, with v as the neurons' signs. Then v itself has the key 0.
func goldStructure(s Spec) structure {
	gold, n := newGoldSet(s.N), s.N
	members := roster{count: max(n, s.M), add: func(row Bits, member int) { gold.addTo(row, member, 0) }}
	if s.M <= n { // v and u have no sign
		members.negative = func(member int) uint64 { return gold.u.terms.Bit(n - member) } // λ = (-1)^Tr(a^-μ)
	}
	// Only u lacks v. With it, v is one more bit of the labels, which every other key has.
	inLabels, inKeys := walsh.Minus, walsh.Label(0)
	if s.M == n+2 {
		inLabels, inKeys = walsh.Label(n+1), walsh.Label(n+1)
	}
	label := func(t int) walsh.Label { return gold.u.label(t) | inLabels*walsh.Label(gold.v.terms.Bit(t)) }
	return structure{members, label, func(keys []walsh.Label, chosen []uint64) {
		shifts := min(n, len(keys))
		gold.u.keys(keys[:shifts], chosen[:shifts])
		for p := range shifts {
			keys[p] |= inKeys
		}
		copy(keys[shifts:], []walsh.Label{inKeys, 1})
	}}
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
