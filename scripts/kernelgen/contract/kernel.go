// Package contract holds what is the same for every instruction set: the
// routines' signatures, the sizes of their layouts, and a few formulas.
// It repeats the types of core/kernel, so that generators run even when that does not compile.
package contract

// Path is where a generator finds the types that signatures name.
const Path = "github.com/hopsweep/hopsweep/scripts/kernelgen/contract"

// Flip has the size of kernel.Flip.
type Flip uint32

// Status has the size of kernel.Status.
type Status uint32

// Table has the size of kernel.Table.
type Table [8][16]byte

// The constants of core/kernel.
const (
	TileNeurons = 128
	ChunkBytes  = 1024
	TableBytes  = 128
	WordBytes   = 4 * 64 // of the fields of one word of state
	RowReady    = 2
)

// Kernel has the signature of each routine of core/kernel.
var Kernel = map[string]string{
	"transpose":  "func(columns []uint64, columnWords int, rows []uint64, rowWords int)",
	"pack":       "func(tile []byte, columns []uint64, columnWords int, neurons *[128]uint32)",
	"overlaps":   "func(out []int32, rows, state []uint64, n int32)",
	"addColumns": "func(d []int32, columns []uint64, flips []Flip)",
	"digits":     "func(tables []Table, d []int32, chunks uint32, round, shift int32) (made, more, full uint32, norm int32)",
	"lookup":     "func(fields []int32, tiles *byte, tileBytes int, tables *Table, chunks uint32, norm, shift int32)",
	"decide":     "func(fields []int32, state []uint64, on, off int32)",
	"cascade":    "func(fields []int32, state []uint64, on, off int32, rows *int32, stride int, status *Status, flips []Flip, from, limit int) (stop, count int)",
	"heat":       "func(out, fields []int32, state []uint64, neurons []uint32, thermal uint64, quantiles *float32, bars *float64)",
	"addRows":    "func(fields *[64]int32, rows *int32, stride int, flips []Flip, allFiring bool)",
}

// A Join is two shuffles of 16 bytes, whose results are added.
type Join [2]func(i int) int

// JoinDigits turns the two entries of each of eight digits into the four of each pair.
var JoinDigits = Join{func(i int) int { return i&12 + i&1 }, func(i int) int { return i&12 + 2 + i>>1&1 }}

// JoinPairs turns those into the 16 entries of the first or the second group of four digits.
func JoinPairs(group int) Join {
	return Join{func(i int) int { return 8*group + i&3 }, func(i int) int { return 8*group + 4 + i>>2&3 }}
}
