// Package kernel holds the vector routines under recall, once for each
// instruction set and once in portable Go. All of them give the same integers.
//
// Patterns come in three layouts, each padded so that no routine has an edge case:
//
//   - rows: a pattern's bits, padded to [StripNeurons], in bands of [BandPatterns] rows;
//   - columns: a neuron's bit in every pattern, padded to [BandPatterns];
//   - tiles: the columns of [TileNeurons] neurons, four patterns to a byte.
//
// The hot loop is the product Xᵀd of the patterns and an integer vector. Four
// entries of d have 16 signed sums. Those make a table of bytes, which one
// shuffle instruction reads for a whole vector of neurons. [Kernel.Tabulate]
// cuts d into planes whose sums fit in bytes, and [Kernel.Lookup] adds a plane.
package kernel

import (
	"fmt"
	"strings"
)

// The sizes that layouts are padded to.
const (
	StripNeurons  = 512 // neurons in one call of Transpose
	BandPatterns  = 128 // patterns in one call of Transpose
	TileNeurons   = 128 // neurons in a tile
	ChunkPatterns = 32  // patterns whose sum is kept in one byte
	ChunkBytes    = TileNeurons * ChunkPatterns / 4

	bandWords  = BandPatterns / 64
	bandChunks = BandPatterns / ChunkPatterns
	stripWords = StripNeurons / 64
)

// A Kernel is one implementation of the routines. The exported methods check
// lengths; the comments in portable.go and heat.go say what each field computes.
type Kernel struct {
	name       string
	transpose  func(columns []uint64, columnWords int, rows []uint64, rowWords int)
	pack       func(tile []byte, columns []uint64, columnWords int, neurons *[TileNeurons]uint32)
	overlaps   func(out []int32, rows, state []uint64, n int32)
	addColumns func(d []int32, columns []uint64, flips []Flip)
	digits     func(tables []Table, d []int32, chunks uint32, round, shift int32) (made, more, full uint32, norm int32)
	lookup     func(fields []int32, tiles *byte, tileBytes int, tables *Table, chunks uint32, norm, shift int32)
	decide     func(fields []int32, state []uint64, on, off int32)
	cascade    func(fields []int32, state []uint64, on, off int32, rows *int32, stride int, status *Status, flips []Flip, from, limit int) (stop, count int)
	addRows    func(fields *[64]int32, rows *int32, stride int, flips []Flip, allFiring bool)
	heat       func(out, fields []int32, state []uint64, neurons []uint32, thermal uint64, quantiles *float32, bars *float64)
}

// Name returns the kernel's name, such as "avx2".
func (k *Kernel) Name() string { return k.name }

// Portable reports whether the kernel is the one in plain Go. Other packages then use no assembly either.
func (k *Kernel) Portable() bool { return k == portable }

// Available returns the kernels that this CPU can run, best first.
func Available() []*Kernel { return append(vectorKernels(), portable) }

// Best returns the fastest kernel that this CPU can run.
func Best() *Kernel { return Available()[0] }

// Named returns the kernel of that name, or the best one for "auto".
func Named(name string) (*Kernel, error) {
	var names []string
	for _, k := range Available() {
		if k.name == name || name == "auto" {
			return k, nil
		}
		names = append(names, k.name)
	}
	return nil, fmt.Errorf("no kernel %q runs on this CPU: use auto, or one of %s", name, strings.Join(names, ", "))
}

// Pad rounds size up to a multiple of unit.
func Pad(size, unit int) int { return (size + unit - 1) / unit * unit }
