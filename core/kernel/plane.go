package kernel

import (
	"math/bits"
	"unsafe"
)

// MaxPanelChunks is the most chunks that one [Plane] can cover.
const MaxPanelChunks = 32

// A Table holds, for each four digits of a chunk and each choice of four
// signs, the sum of the sizes of the digits that have those signs. The sizes of
// all 32 digits add up to at most 255.
type Table [ChunkPatterns / 4][16]byte

// A Plane is a part of an integer vector: small digits, times a power of two.
type Plane struct {
	tables []Table
	chunks uint32 // a bit for each chunk that has a table
	norm   int32  // the sum of the digits' sizes
	shift  int32
}

// Bound returns the most that the plane can add to a field.
func (p *Plane) Bound() int64 { return int64(p.norm) << p.shift }

// Unscaled returns the plane without its power of two, and that power.
func (p *Plane) Unscaled() (Plane, int64) {
	return Plane{p.tables, p.chunks, p.norm, 0}, 1 << p.shift
}

// MaxTables returns the most tables that Tabulate makes of a chunk whose entries are at most limit in size.
func MaxTables(limit int) int { return (bits.Len(uint(limit))+1)/4 + 1 }

// Tabulate cuts d, which is whole chunks of multiples of 1<<shift, into planes
// that add up to it. It appends them to planes, keeps their tables at the start
// of room, and returns the rest of room.
//
// A chunk whose entries are small is one table. Any other gives its lowest
// base-16 digits, from -8 to 7, and what is left goes to the next plane.
func (k *Kernel) Tabulate(planes []Plane, room []Table, d []int32, shift int32) ([]Plane, []Table) {
	_ = minusOnes[:len(d)/ChunkPatterns]
	chunks := uint32(1<<(len(d)/ChunkPatterns) - 1)
	for round := int32(0); chunks != 0; round, shift = round+8<<shift, shift+4 {
		made, more, full, norm := k.digits(room[:bits.OnesCount32(chunks)], d, chunks, round, shift)
		if made != 0 {
			count := bits.OnesCount32(made)
			planes, room = append(planes, Plane{room[:count], made, norm, shift}), room[count:]
		}
		if full != 0 { // 32 digits of -8 add up to one more than a byte holds
			count := bits.OnesCount32(full)
			planes = append(planes, Plane{minusOnes[:count], full, int32(count * ChunkPatterns), shift + 3})
		}
		chunks = more
	}
	return planes, room
}

// ColumnPlane returns the plane of twice a column's signs, over its patterns
// from first, a multiple of ChunkPatterns, up to end. Its tables are kept in room.
func ColumnPlane(room []Table, column []uint64, first, end int) Plane {
	room = room[:Pad(end-first, ChunkPatterns)/ChunkPatterns]
	for c := range room {
		at := uint(first + c*ChunkPatterns)
		signs, pairs := column[at/64]>>(at%64), (*[4][2][16]byte)(unsafe.Pointer(&room[c]))
		pairs[0] = agreements[byte(signs)]
		pairs[1] = agreements[byte(signs>>8)]
		pairs[2] = agreements[byte(signs>>16)]
		pairs[3] = agreements[byte(signs>>24)]
	}
	// The padding agrees with every neuron's, and a larger norm takes that out again.
	padding := len(room)*ChunkPatterns - (end - first)
	return Plane{room, 1<<len(room) - 1, int32(end - first + 2*padding), 1}
}

// Lookup adds Xᵀd to the fields of whole tiles of neurons, modulo 2³², where d
// is the plane. The slice tiles starts at the plane's first chunk.
func (k *Kernel) Lookup(fields []int32, tiles []byte, tileBytes int, p *Plane) {
	if len(fields)%TileNeurons != 0 || len(fields) == 0 {
		panic("kernel: Lookup needs whole tiles")
	}
	_ = tiles[(len(fields)/TileNeurons-1)*tileBytes+bits.Len32(p.chunks)*ChunkBytes-1]
	k.lookup(fields, &tiles[0], tileBytes, &p.tables[0], p.chunks, p.norm, p.shift)
}

// agreements[a][i][b] counts the bits in which b agrees with nibble i of a: the table of four digits of size 1.
var agreements = func() (counts [256][2][16]byte) {
	for a := range counts {
		for b := range 16 {
			counts[a][0][b], counts[a][1][b] = byte(4-bits.OnesCount(uint(a&15^b))), byte(4-bits.OnesCount(uint(a>>4^b)))
		}
	}
	return counts
}()

var minusOnes = func() (tables [MaxPanelChunks]Table) {
	for c := range tables {
		for group := range tables[c] {
			tables[c][group] = agreements[0][0]
		}
	}
	return tables
}()
