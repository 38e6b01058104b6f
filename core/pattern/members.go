package pattern

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/random"
)

// lengths are the sizes n = 2^r - less that a family has, for some degrees r.
type lengths struct {
	less    int
	degrees uint32 // has bit r set for each
	words   string
}

// degrees returns the set of first, first + step, ... up to last.
func degrees(first, last, step int) (set uint32) {
	for r := first; r <= last; r += step {
		set |= 1 << r
	}
	return set
}

// check names the nearest length, if n is not one. lacks is like "gold has no sequences".
func (l lengths) check(lacks string, n int) error {
	nearest := 0
	for left := l.degrees; left != 0; left &= left - 1 {
		if length := 1<<bits.TrailingZeros32(left) - l.less; nearest == 0 || length-n < n-nearest {
			nearest = length
		}
	}
	if n != nearest {
		return fmt.Errorf("%s of n = %d: n must be %s; the nearest is %d", lacks, n, l.words, nearest)
	}
	return nil
}

// degreeOf returns the r of a length 2^r - 1 or 2^r, for r > 1.
func degreeOf(n int) int { return bits.Len(uint(n - 1)) }

// checkMembers checks a family that has count(n) members at each of its lengths.
func checkMembers(s Spec, l lengths, count func(n int) int) error {
	if err := l.check(s.Family+" has no sequences", s.N); err != nil {
		return err
	}
	if s.M > count(s.N) {
		return fmt.Errorf("m is %d, but %s has only %d members at n = %d", s.M, s.Family, count(s.N), s.N)
	}
	return nil
}

// A trial's choices come from sources of the purpose Members: 0 for the members, then these.

func trialSource(stream random.Stream) random.Source { return stream.Source(random.Members, 1) }

func rowSource(stream random.Stream, p int) random.Source { return stream.Source(random.Members, 2+p) }

// choose draws m of the numbers below count uniformly, without replacement, and returns them in order.
func choose(stream random.Stream, count, m int) []uint64 {
	mask, chosen := NewBits(count), make([]uint64, 0, m)
	stream.Source(random.Members, 0).Subset(mask, count, m)
	for member := range mask.Firing() {
		chosen = append(chosen, uint64(member))
	}
	return chosen
}

// chooseUpTo is choose for the numbers from 0 to last, which may be too many for a mask.
func chooseUpTo(stream random.Stream, last uint64, m int) []uint64 {
	if last/64 < uint64(m) {
		return choose(stream, int(last)+1, m)
	}
	source, chosen := stream.Source(random.Members, 0), make([]uint64, 0, m)
	for len(chosen) < m { // repeats are rare, so this takes few rounds
		for len(chosen) < m {
			chosen = append(chosen, source.UpTo(last))
		}
		slices.Sort(chosen)
		chosen = slices.Compact(chosen)
	}
	return chosen
}

// sumRow has add build the start of a pattern of n neurons modulo 2, from zeros and without padding, and then turns its 0s into +1.
func sumRow(row Bits, n int, add func(row Bits)) {
	clear(row)
	row = row[:min(len(row), (n+63)/64)]
	add(row)
	row.negate(n)
}

// sumRows builds each row as sumRow does. terms is the work of a row beyond that of drawing its bits.
func sumRows(set *Set, threads *crew.Crew, terms int64, add func(row Bits, p int)) {
	threads.Split(set.M, terms+termsPerBit*int64(set.N), func(_, first, end int) {
		for p := first; p < end; p++ {
			sumRow(set.Row(p), set.N, func(row Bits) { add(row, p) })
		}
	})
}

// A roster is the members of a family, numbered from 0.
type roster struct {
	count    int
	add      func(row Bits, member int) // builds one, as for sumRow
	negative func(member int) uint64    // 1 if the signed rule subtracts it; nil if members have no signs
}

func (r roster) draw(set *Set, stream random.Stream, threads *crew.Crew) {
	members := choose(stream, r.count, set.M)
	sumRows(set, threads, 0, func(row Bits, p int) { r.add(row, int(members[p])) })
	set.Negative = r.signs(set.Negative, members)
}

// signs returns the Negative of some members, in the memory of an earlier one if there is any.
func (r roster) signs(negative Bits, members []uint64) Bits {
	if r.negative == nil {
		return nil
	}
	if negative == nil {
		negative = NewBits(len(members))
	}
	clear(negative)
	for p, member := range members {
		negative[p/64] |= r.negative(int(member)) << (p % 64)
	}
	return negative
}

// memberDrawer draws from that many members, which have no signs.
func memberDrawer(count int, add func(row Bits, member int)) Drawer {
	return roster{count: count, add: add}.draw
}
