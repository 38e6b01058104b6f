package pattern

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/random"
)

// A Spec says which patterns a trial draws.
type Spec struct {
	Family string
	N, M   int
	File   *File  // for the family "file", and as a generator matrix for the code "file"
	Code   string // for the family "code", as ParseCode spells it
	Active int    // for the family "sparse": the neurons that fire
}

// The families that callers treat apart.
const (
	GoldFamily   = "gold"
	CodeFamily   = "code"
	SparseFamily = "sparse"
)

// UsesFile says whether the patterns depend on File.
func (s Spec) UsesFile() bool {
	return s.Family == FileFamily || s.Family == CodeFamily && s.Code == FileCode
}

// Bytes returns the most memory that a drawer needs besides the set, for a spec that passes Check.
func (s Spec) Bytes() int64 { return int64(s.N) + 5*int64(s.M) }

// A Drawer fills a set with the patterns of the trial that has this stream.
type Drawer func(set *Set, stream random.Stream, threads *crew.Crew)

type family struct {
	check  func(Spec) error // whether the family has M members of N neurons
	drawer func(Spec) Drawer
}

var families = map[string]family{
	"random":   {func(Spec) error { return nil }, func(Spec) Drawer { return drawRandom }},
	GoldFamily: {checkGold, goldDrawer},
	FileFamily: {checkFile, fileDrawer},
}

// Families returns the names of the families, in order.
func Families() []string { return slices.Sorted(maps.Keys(families)) }

// Check says why the family has no such patterns, if it has none.
func (s Spec) Check() error {
	family, ok := families[s.Family]
	if !ok {
		return fmt.Errorf("there is no family %q", s.Family)
	}
	return family.check(s)
}

// Drawer returns what draws the patterns of a spec that passes Check.
func (s Spec) Drawer() Drawer { return families[s.Family].drawer(s) }

// termsPerBit weighs the drawing of a bit against a term of the kernel's product.
const termsPerBit = 4

func drawRandom(set *Set, stream random.Stream, threads *crew.Crew) {
	words := Words(set.N)
	threads.Split(set.M, termsPerBit*int64(set.N), func(_, first, end int) {
		stream.Fill(set.words[first*words:end*words], first*words)
		for p := first; p < end; p++ {
			set.Row(p).Trim(set.N)
		}
	})
}

// memberDrawer draws uniformly, without replacement, from members numbered 0 to count-1, and keeps their order.
func memberDrawer(count int, member func(row Bits, index int)) Drawer {
	return func(set *Set, stream random.Stream, threads *crew.Crew) {
		mask, chosen := NewBits(count), make([]int32, 0, set.M)
		stream.Source(random.Members, 0).Subset(mask, count, set.M)
		for w, word := range mask {
			for ; word != 0; word &= word - 1 {
				chosen = append(chosen, int32(64*w+bits.TrailingZeros64(word)))
			}
		}
		threads.Split(set.M, termsPerBit*int64(set.N), func(_, first, end int) {
			for p := first; p < end; p++ {
				member(set.Row(p), int(chosen[p]))
			}
		})
	}
}
