package pattern

import (
	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/random"
)

var kasamiLengths = lengths{1, degrees(4, 24, 2), "2^r - 1, for an even r from 4 to 24"}

// smallKasamiCount is 2^(r/2).
func smallKasamiCount(n int) int { return 1 << (degreeOf(n) / 2) }

func largeKasamiCount(n int) int {
	count := (n + 2) * smallKasamiCount(n)
	if degreeOf(n)%4 == 0 {
		count--
	}
	return count
}

func checkKasami(s Spec) error      { return checkMembers(s, kasamiLengths, smallKasamiCount) }
func checkLargeKasami(s Spec) error { return checkMembers(s, kasamiLengths, largeKasamiCount) }

// shortSequence returns w, an m-sequence of period 2^(r/2) - 1. It starts at u's term 1, since from term 0 it would be all zeros.
func shortSequence(u cycle) cycle { return u.decimated(1, smallKasamiCount(u.n)+1) }

// kasamiDrawer numbers the members so: u, then u plus each shift of w.
func kasamiDrawer(s Spec) Drawer {
	u := mSequence(s.N)
	w := shortSequence(u)
	return memberDrawer(smallKasamiCount(s.N), func(row Bits, member int) {
		u.addTo(row, 0)
		if member > 0 {
			w.addTo(row, member-1)
		}
	})
}

// largeKasamiDrawer numbers the members so: the small set, then the small set plus each shift of
// each v, then one of each cyclic class of the sums of v and w that have period n.
func largeKasamiDrawer(s Spec) Drawer {
	n, small := s.N, smallKasamiCount(s.N)
	u := mSequence(n)
	w, v := shortSequence(u), make([]cycle, 1)
	if degreeOf(n)%4 == 0 { // 3 divides both n and the decimation, which so gives three sequences of period n/3
		v = make([]cycle, 3)
	}
	for j := range v {
		v[j] = u.decimated(j, 2*small+1)
	}
	addV := func(row Bits, i int) { v[i%len(v)].addTo(row, i/len(v)) }
	return func(set *Set, stream random.Stream, threads *crew.Crew) {
		members := chooseUpTo(stream, uint64(largeKasamiCount(n)-1), s.M)
		sumRows(set, threads, 0, func(row Bits, p int) {
			switch i, k := int(members[p])/small, int(members[p])%small; {
			case i <= n:
				u.addTo(row, 0)
				if i > 0 {
					addV(row, i-1)
				}
				if k > 0 {
					w.addTo(row, k-1)
				}
			case k == small-1: // reached only if v has period n
				addV(row, 0)
			default:
				addV(row, k%len(v))
				w.addTo(row, k/len(v))
			}
		})
	}
}
