package pattern

import (
	"fmt"
	"maps"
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
	RandomFamily    = "random"
	GoldFamily      = "gold"
	MSequenceFamily = "mseq"
	CodeFamily      = "code"
	SparseFamily    = "sparse"
)

// UsesFile says whether the patterns depend on File.
func (s Spec) UsesFile() bool {
	return s.Family == FileFamily || s.Family == CodeFamily && s.Code == FileCode
}

// Bytes returns the most memory that a drawer needs besides the set, for a spec that passes Check.
func (s Spec) Bytes() int64 {
	choice := 1024 + 17*int64(s.M) // the members' numbers, the mask that they are drawn in, and Negative
	switch s.Family {
	case RandomFamily, SparseFamily:
		return 0
	case FileFamily:
		return choice + int64(s.File.M)/8
	case CodeFamily:
		code, _ := s.code()
		return choice + code.bytes
	}
	return choice + 1024 + 2*int64(s.N) // at most five cycles of n/4 bytes, and a mask of n/8
}

// A Drawer fills a set with the patterns of the trial that has this stream.
type Drawer func(set *Set, stream random.Stream, threads *crew.Crew)

type family struct {
	check     func(Spec) error // whether the family has M members of N neurons
	drawer    func(Spec) Drawer
	structure func(Spec) structure // if its members are rows of a Walsh matrix
}

var families = map[string]family{
	RandomFamily:    {func(Spec) error { return nil }, func(Spec) Drawer { return drawRandom }, nil},
	SparseFamily:    {checkSparse, sparseDrawer, nil},
	GoldFamily:      structured(checkGold, goldStructure),
	"gold-phases":   {checkGold, goldPhasesDrawer, nil},
	"gold-shifts":   {checkGoldShifts, goldShiftsDrawer, nil},
	MSequenceFamily: structured(checkMSequence, mSequenceStructure),
	"gps":           {checkGPS, gpsDrawer, nil},
	"kasami":        {checkKasami, kasamiDrawer, nil},
	"kasami-large":  {checkLargeKasami, largeKasamiDrawer, nil},
	"hadamard":      structured(checkHadamard, hadamardStructure),
	CodeFamily:      {checkCode, codeDrawer, nil},
	FileFamily:      {checkFile, fileDrawer, nil},
}

func structured(check func(Spec) error, of func(Spec) structure) family {
	return family{check, func(s Spec) Drawer { return of(s).draw }, of}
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

// These weigh the drawing of a bit, and an operation on a word, against a term of the kernel's product.
const (
	termsPerBit  = 4
	termsPerWord = 64 * termsPerBit
)

func drawRandom(set *Set, stream random.Stream, threads *crew.Crew) {
	words := Words(set.N)
	threads.Split(set.M, termsPerBit*int64(set.N), func(_, first, end int) {
		stream.Keystream(first * words).Fill(set.words[first*words : end*words])
		for p := first; p < end; p++ {
			set.Row(p).Trim(set.N)
		}
	})
}
