package kernel

import "encoding/binary"

// A packedChunk has every neuron's first 16 patterns, and then its others. It takes half of a chunk's room.
type packedChunk [2 * TileNeurons]uint16

// fill makes eight entries at a time. Each starts from the negative digits' sizes, and adds
// the digits for which its index has a bit. All end within a byte, so borrows cancel.
func (t *Table) fill(digits *[ChunkPatterns]int32) {
	for group := range t {
		a, b, c, d := digits[4*group], digits[4*group+1], digits[4*group+2], digits[4*group+3]
		low := uint64(-min(a, 0)-min(b, 0)-min(c, 0)-min(d, 0))*eachByte +
			uint64(a)*0x0100010001000100 + uint64(b)*0x0101000001010000 + uint64(c)*0x0101010100000000
		binary.LittleEndian.PutUint64(t[group][:], low)
		binary.LittleEndian.PutUint64(t[group][8:], low+uint64(d)*eachByte)
	}
}

// A wideTable is a Table for eight digits at a time, since memory has room for 256 entries.
type wideTable [ChunkPatterns / 8][256]byte

func (w *wideTable) fill(t *Table) {
	for i := range w {
		low, high := binary.LittleEndian.Uint64(t[2*i][:]), binary.LittleEndian.Uint64(t[2*i][8:])
		entries, second := &w[i], &t[2*i+1]
		sixteen := func(signs int) {
			more := uint64(second[signs]) * eachByte
			binary.LittleEndian.PutUint64(entries[16*signs:16*signs+8], low+more)
			binary.LittleEndian.PutUint64(entries[16*signs+8:16*signs+16], high+more)
		}
		for signs := range 4 {
			sixteen(signs)
			sixteen(signs + 4)
			sixteen(signs + 8)
			sixteen(signs + 12)
		}
	}
}

// add adds to each field a multiple of the entries that its neuron selects.
func (w *wideTable) add(fields *[TileNeurons]int32, chunk *packedChunk, scale int32) {
	entries := func(lane int) int32 {
		low, high := uint(chunk[lane]), uint(chunk[TileNeurons+lane])
		return int32(w[0][low&255]) + int32(w[1][low>>8]) + int32(w[2][high&255]) + int32(w[3][high>>8])
	}
	for lane := range 32 {
		fields[lane] += scale * entries(lane)
		fields[lane+32] += scale * entries(lane+32)
		fields[lane+64] += scale * entries(lane+64)
		fields[lane+96] += scale * entries(lane+96)
	}
}
