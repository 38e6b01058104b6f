package main

import (
	. "github.com/hopsweep/hopsweep/scripts/kernelgen/arm64"
	"github.com/hopsweep/hopsweep/scripts/kernelgen/contract"
)

// transpose swaps bits among eight rows, so that a byte holds eight patterns
// of one neuron, and then gathers each neuron's 16 bytes.
func transpose() {
	columns, columnBytes := Base("columns"), Get("LSL", 3, Param("columnWords"))
	rows, rowBytes := Base("rows"), Get("LSL", 3, Param("rowWords"))
	swapped, masks := Scratch(128*VectorBytes), map[int]V{4: Bytes(0x0f), 2: Bytes(0x33), 1: Bytes(0x55)}

	Repeat("part", 64/VectorBytes, func() {
		row, to := Get("MOVD", rows), Get("MOVD", swapped)
		Repeat("eightRows", 16, func() {
			var v [8]V
			for i := range v {
				v[i] = GetV("FMOVQ", At(row, 0))
				Do("ADD", rowBytes, row)
			}
			for span := 4; span > 0; span /= 2 {
				for i := 0; i < 8; i = (i + span + 1) &^ span {
					up, down := Shl(B, span).Of(v[i+span]), Ushr(B, span).Of(v[i])
					Bif.To(v[i], up, masks[span])
					Bit.To(v[i+span], down, masks[span])
				}
			}
			for bit := range v {
				Do("FMOVQ", v[bit], At(to, 16*bit*VectorBytes))
			}
			Do("ADD", VectorBytes, to)
		})

		from := Get("MOVD", swapped)
		Repeat("bit", 8, func() {
			column := Get("MOVD", columns)
			for _, v := range Interleave(B, Load(from, 0, 16)) {
				Do("FMOVQ", v, At(column, 0))
				Do("ADD", Shifted(columnBytes, 3), column)
			}
			Do("ADD", 16*VectorBytes, from)
			Do("ADD", columnBytes, columns)
		})
		Do("ADD", VectorBytes, rows)
		Do("ADD", Shifted(columnBytes, 7), columns)
		Do("SUB", Shifted(columnBytes, 3), columns)
	})
}

// pack puts the eight groups of a vector of neurons side by side, so that lookup reads a chunk in order.
func pack() {
	const groupsBytes = 8 * VectorBytes
	tile, columns, words := Base("tile"), Base("columns"), Param("columnWords")
	columnBytes, nibble := Get("LSL", 3, words), Bytes(0x0f)

	CountDown("band", words, 2, func() {
		neurons := Param("neurons")
		Repeat("vector", contract.TileNeurons/VectorBytes, func() {
			bands := make([]V, VectorBytes)
			for i := range bands {
				bands[i] = GetV("FMOVQ", At(Get("MADD", Get("MOVWU", At(neurons, 4*i)), columns, columnBytes), 0))
			}
			for j, v := range Interleave(B, bands) {
				Store(tile, j%4*2*VectorBytes, And.Of(v, nibble), Ushr(B, 4).Of(v))
				if j%4 == 3 {
					Do("ADD", contract.ChunkBytes, tile)
				}
			}
			Do("SUB", 4*contract.ChunkBytes-groupsBytes, tile)
			Do("ADD", 4*VectorBytes, neurons)
		})
		Do("ADD", 3*contract.ChunkBytes, tile)
		Do("ADD", VectorBytes, columns)
	})
}
