package wire

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/hopsweep/hopsweep/core/pattern"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// MaxFileBytes is the most memory that a file of patterns may take in a cluster.
const MaxFileBytes = 1 << 30

const chunkBytes = 256 << 10

// Chunks cuts a set into messages.
func Chunks(set *pattern.Set) iter.Seq[*pb.Patterns] {
	return func(yield func(*pb.Patterns) bool) {
		for p := 0; p < set.M; {
			chunk := &pb.Patterns{N: uint32(set.N)}
			for ; p < set.M && len(chunk.Rows) < chunkBytes; p++ {
				chunk.Rows = set.Row(p).Append(chunk.Rows, set.N)
			}
			if !yield(chunk) {
				return
			}
		}
	}
}

// An Assembly puts chunks together again.
type Assembly struct{ set *pattern.Set }

// Add appends a chunk's patterns.
func (a *Assembly) Add(chunk *pb.Patterns) error {
	n := int(chunk.GetN())
	if a.set == nil {
		a.set = pattern.NewSet(n, 0)
	}
	rowBytes := (n + 7) / 8
	switch {
	case n < 1 || n > pattern.MaxNeurons || n != a.set.N:
		return fmt.Errorf("n is %d, and must be from 1 to %d and the same in every message", n, pattern.MaxNeurons)
	case len(chunk.GetRows())%rowBytes != 0:
		return fmt.Errorf("rows has %d bytes, and a pattern of n = %d has %d", len(chunk.GetRows()), n, rowBytes)
	}
	if m := a.set.M + len(chunk.GetRows())/rowBytes; m > pattern.MaxPatterns || pattern.SetBytes(n, m) > MaxFileBytes {
		return fmt.Errorf("a cluster takes up to %d patterns and 1 GiB of bits in a file", pattern.MaxPatterns)
	}
	for row := range slices.Chunk(chunk.GetRows(), rowBytes) {
		if row[rowBytes-1]>>((n-1)%8) > 1 {
			return fmt.Errorf(`a pattern has bits set past its %d neurons: put neuron 0 in the lowest bit, as numpy.packbits does with bitorder="little"`, n)
		}
		a.set.Add().SetBytes(row, n)
	}
	return nil
}

// Take returns the file so far, and starts another.
func (a *Assembly) Take() (*pattern.File, error) {
	set := a.set
	if a.set = nil; set == nil || set.M == 0 {
		return nil, errors.New("no pattern was sent")
	}
	return pattern.NewFile("", set), nil
}
