package pattern

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"sync"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/random"
)

// FileFamily is the family whose members a user gives.
const FileFamily = "file"

// A File is a user's patterns.
type File struct {
	Name   string // for people; no count depends on it
	Digest string // of the patterns, whatever format they were read from
	*Set

	reduce sync.Once
	rows   []Bits // what basis returns
}

// NewFile returns a set as a family. The set must not change afterwards.
func NewFile(name string, set *Set) *File {
	hash := sha256.New()
	row := fmt.Appendf(nil, "%d %d\n", set.N, set.M)
	hash.Write(row)
	for p := range set.M {
		row = set.Row(p).Append(row[:0], set.N)
		hash.Write(row)
	}
	return &File{Name: name, Digest: hex.EncodeToString(hash.Sum(nil)), Set: set}
}

func checkFile(s Spec) error {
	switch {
	case s.File == nil:
		return errors.New("the family file needs patterns: give --patterns FILE")
	case s.N != s.File.N:
		return fmt.Errorf("n is %d, but the patterns in %s have n = %d", s.N, s.File.Name, s.File.N)
	case s.M > s.File.M:
		return fmt.Errorf("m is %d, but %s has only %d patterns", s.M, s.File.Name, s.File.M)
	}
	return nil
}

func fileDrawer(s Spec) Drawer {
	return func(set *Set, stream random.Stream, threads *crew.Crew) {
		members := choose(stream, s.File.M, s.M)
		threads.Split(s.M, termsPerBit*int64(s.N), func(_, first, end int) {
			for p := first; p < end; p++ {
				copy(set.Row(p), s.File.Row(int(members[p])))
			}
		})
	}
}
