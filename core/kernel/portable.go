package kernel

import (
	"math/bits"
	"unsafe"
)

// portable is the kernel for any CPU, and the definition of the others.
// Its hottest loops do four things a turn, because Go does not unroll them.
var portable = &Kernel{"go", transposeGo, packGo, overlapsGo, addColumnsGo, digitsGo, lookupGo, decideGo, cascadeGo, addRowsGo, heatGo}

const eachByte = 0x0101010101010101 // times a byte, it gives eight of them

// transposeGo moves bit i of row p to bit p of column i, in squares of 64 by 64.
func transposeGo(columns []uint64, columnWords int, rows []uint64, rowWords int) {
	var square [64]uint64
	for down := range bandWords {
		for across := range stripWords {
			for p := range square {
				square[p] = rows[(64*down+p)*rowWords+across]
			}
			for span, mask := 32, uint64(1<<32-1); span > 0; span, mask = span/2, mask^mask<<(span/2) {
				for p := 0; p < 64; p = (p + span + 1) &^ span {
					swap := (square[p]>>(span&63) ^ square[(p+span)&63]) & mask
					square[p] ^= swap << (span & 63)
					square[(p+span)&63] ^= swap
				}
			}
			for i, word := range &square {
				columns[(64*across+i)*columnWords+down] = word
			}
		}
	}
}

// packGo lays out the columns of some neurons, a chunk at a time.
func packGo(tile []byte, columns []uint64, columnWords int, neurons *[TileNeurons]uint32) {
	for w := range columnWords {
		low, high := (*packedChunk)(unsafe.Pointer(&tile[2*w*ChunkBytes])), (*packedChunk)(unsafe.Pointer(&tile[(2*w+1)*ChunkBytes]))
		for lane, neuron := range neurons {
			word := columns[int(neuron)*columnWords+w]
			low[lane], low[TileNeurons+lane] = uint16(word), uint16(word>>16)
			high[lane], high[TileNeurons+lane] = uint16(word>>32), uint16(word>>48)
		}
	}
}

// overlapsGo sets out[p] to n less twice the Hamming distance of row p from state.
func overlapsGo(out []int32, rows, state []uint64, n int32) {
	for p := range out {
		distance := 0
		for w, word := range rows[p*len(state):][:len(state)] {
			distance += bits.OnesCount64(word ^ state[w])
		}
		out[p] = n - 2*int32(distance)
	}
}

// addColumnsGo adds 2 to d[p] for each flip towards pattern p, and takes 2 for each flip away.
func addColumnsGo(d []int32, columns []uint64, flips []Flip) {
	words := len(d) / 64
	for w := range words {
		var towards [8]uint64 // byte j of towards[bit] counts for pattern 8j+bit
		for _, flip := range flips {
			word := columns[int(flip.Neuron())*words+w] ^ (flip.Firing() - 1)
			for bit := range towards {
				towards[bit] += word & eachByte
				word >>= 1
			}
		}
		moved, away := (*[64]int32)(d[64*w:]), 2*int32(len(flips))
		for bit, counts := range &towards {
			for j := range 8 {
				moved[8*j+bit] += 4*int32(byte(counts)) - away
				counts >>= 8
			}
		}
	}
}

// digitsGo tabulates (d+round)>>shift for some chunks: the whole values where
// they fit a table, else their lowest digits. It returns the chunks that got a
// table, those that have more digits, those whose digits are all -8 and got
// none, and the sum of the sizes of what it tabulated.
func digitsGo(tables []Table, d []int32, chunks uint32, round, shift int32) (made, more, full uint32, norm int32) {
	for ; chunks != 0; chunks &= chunks - 1 {
		var digits [ChunkPatterns]int32
		var size, largest int32
		for p, value := range d[bits.TrailingZeros32(chunks)*ChunkPatterns:][:ChunkPatterns] {
			digits[p] = (value + round) >> (shift & 31)
			size, largest = size+abs(digits[p]), max(largest, abs(digits[p]))
		}
		chunk := chunks & -chunks
		if largest >= 127 || size > 255 { // vector code saturates at 127
			more, size = more|chunk, 0
			for p := range digits {
				digits[p] = digits[p] << 28 >> 28
				size += abs(digits[p])
			}
		}
		switch size {
		case 0:
		case 256:
			full |= chunk
		default:
			tables[0].fill(&digits)
			made, norm, tables = made|chunk, norm+size, tables[1:]
		}
	}
	return made, more, full, norm
}

func abs(x int32) int32 { return max(x, -x) }

// lookupGo adds (2·sum - norm) << shift to each field, where sum is of the entries that its neuron selects.
func lookupGo(fields []int32, tiles *byte, tileBytes int, tables *Table, chunks uint32, norm, shift int32) {
	var wide wideTable
	list := unsafe.Slice(tables, bits.OnesCount32(chunks))
	for i := range list {
		wide.fill(&list[i])
		for tile := range len(fields) / TileNeurons {
			chunk := unsafe.Add(unsafe.Pointer(tiles), tile*tileBytes+bits.TrailingZeros32(chunks)*ChunkBytes)
			wide.add((*[TileNeurons]int32)(fields[tile*TileNeurons:]), (*packedChunk)(chunk), 2<<(shift&31))
		}
		chunks &= chunks - 1
	}
	for i := range fields {
		fields[i] -= norm << (shift & 31)
	}
}

// decideGo leaves a firing neuron so if its field is above on, and fires a silent one if its field is above off.
func decideGo(fields []int32, state []uint64, on, off int32) {
	for w, word := range state {
		var aboveOn, aboveOff uint64
		for _, field := range fields[64*w:][:64] {
			aboveOn = aboveOn>>1 | uint64(on-field)&(1<<63)
			aboveOff = aboveOff>>1 | uint64(off-field)&(1<<63)
		}
		state[w] = word&aboveOn | aboveOff&^word
	}
}

// cascadeGo is [Kernel.Cascade] up to position limit. It returns where it stopped, and how many flips there are by then.
func cascadeGo(fields []int32, state []uint64, on, off int32, rows *int32, stride int, status *Status, flips []Flip, from, limit int) (stop, count int) {
	statuses, limits := unsafe.Slice(status, limit), [2]int32{off, on}
	for first := from &^ 63; first < limit; first += 64 {
		moved, word, ahead := [64]int32(fields[first:]), &state[first/64], &unsafe.Slice(rows, first+1)[first]
		addRowsGo(&moved, ahead, stride, flips, false)
		for i := max(first, from); i < min(first+64, limit); i++ {
			firing := *word >> (i & 63) & 1
			if uint64(limits[firing]-moved[i&63])>>63 == firing {
				continue
			}
			if statuses[i].Load() != RowReady {
				return i, len(flips)
			}
			*word ^= 1 << (i % 64)
			flips = append(flips, NewFlip(uint32(i), firing^1))
			addRowsGo(&moved, ahead, stride, flips[len(flips)-1:], false)
		}
	}
	return limit, len(flips)
}

// addRowsGo adds the row of each flip to +1, and takes that of each flip to -1.
func addRowsGo(fields *[64]int32, rows *int32, stride int, flips []Flip, _ bool) {
	for _, flip := range flips {
		sign, start := 2*int32(flip.Firing())-1, int(flip.Neuron())*stride
		row := (*[64]int32)(unsafe.Slice(rows, start+64)[start:])
		for j := range 16 {
			fields[j] += sign * row[j]
			fields[j+16] += sign * row[j+16]
			fields[j+32] += sign * row[j+32]
			fields[j+48] += sign * row[j+48]
		}
	}
}
