package main

import (
	"github.com/hopsweep/hopsweep/scripts/kernelgen/contract"
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// transpose swaps bits among eight rows, so that a byte holds eight patterns
// of one neuron, and then gathers each neuron's 16 bytes.
func (s isa) transpose() {
	s.begin("transpose")
	columns, columnBytes := base("columns"), shifted(param64("columnWords"), 3)
	rows, rowBytes := base("rows"), shifted(param64("rowWords"), 3)
	swapped, spill := s.scratch(128), s.scratch(16)
	laneBytes := shifted(copied(columnBytes), 7)

	repeat("part", 64/s.width, func() {
		row, to := copied(rows), copied(swapped)
		masks := map[int]vec{4: s.bytes(0x0f), 2: s.bytes(0x33), 1: s.bytes(0x55)}
		repeat("eightRows", 16, func() {
			var v [8]vec
			for i := range v {
				v[i] = s.op(s.move, at(row, 0))
				ADDQ(rowBytes, row)
			}
			for span := 4; span > 0; span /= 2 {
				for i := 0; i < 8; i = (i + span + 1) &^ span {
					swap := s.op(s.and, masks[span], s.op(s.xor, v[i+span], s.op(VPSRLW, U8(span), v[i])))
					s.xor(swap, v[i+span], v[i+span])
					s.xor(s.op(VPSLLW, U8(span), swap), v[i], v[i])
				}
			}
			for bit := range v {
				s.move(v[bit], at(to, 16*bit*s.width))
			}
			ADDQ(U8(s.width), to)
		})

		from, first := copied(swapped), copied(columns)
		repeat("bit", 8, func() {
			column := copied(first)
			s.transposeBytes(spill, func(i int) vec { return s.op(s.move, at(from, i*s.width)) }, func(_ int, v vec) {
				s.storeLanes(v, column, laneBytes)
				LEAQ(Mem{Base: column, Index: columnBytes, Scale: 8}, column)
			})
			ADDQ(U32(16*s.width), from)
			ADDQ(columnBytes, first)
		})
		ADDQ(U8(s.width), rows)
		LEAQ(Mem{Base: columns, Index: laneBytes, Scale: 2}, columns)
	})
	end()
}

func (s isa) storeLanes(v vec, to, stride reg.Register) {
	VMOVDQU(v.AsX(), at(to, 0))
	if !s.wide() {
		VEXTRACTI128(U8(1), v, indexed(to, stride, 0))
		return
	}
	third := GP64()
	LEAQ(Mem{Base: to, Index: stride, Scale: 2}, third)
	VEXTRACTI32X4(U8(1), v, indexed(to, stride, 0))
	VEXTRACTI32X4(U8(2), v, at(third, 0))
	VEXTRACTI32X4(U8(3), v, indexed(third, stride, 0))
}

// pack puts neuron j of quarter k of a vector's neurons at byte 4j+k, which is
// the order that lookup can widen without crossing lanes.
func (s isa) pack() {
	s.begin("pack")
	tile, columns, words := base("tile"), base("columns"), param64("columnWords")
	columnBytes, spill, nibble := shifted(copied(words), 3), s.scratch(16), s.bytes(0x0f)

	countDown("band", words, 2, func() {
		neurons := param64("neurons")
		gather := func(i int) vec {
			v := s.vec()
			for lane := range s.width / 16 {
				offset := GP64()
				MOVL(at(neurons, 4*(i%4*s.width/4+4*lane+i/4)), offset.As32())
				IMULQ(columnBytes, offset)
				switch column := indexed(columns, offset, 0); {
				case lane == 0:
					s.everyLane(column, v)
				case s.wide():
					VINSERTI32X4(U8(lane), column, v, v)
				default:
					VINSERTI128(U8(lane), column, v, v)
				}
			}
			return v
		}
		repeat("vector", contract.TileNeurons/s.width, func() {
			s.transposeBytes(spill, gather, func(j int, v vec) {
				s.move(s.op(s.and, nibble, v), at(tile, 2*j*contract.TileNeurons))
				s.move(s.op(s.and, nibble, s.op(VPSRLW, U8(4), v)), at(tile, (2*j+1)*contract.TileNeurons))
			})
			ADDQ(U8(s.width), tile)
			ADDQ(U32(4*s.width), neurons)
		})
		ADDQ(U32(4*contract.ChunkBytes-contract.TileNeurons), tile)
		ADDQ(U8(16), columns)
	})
	end()
}

// transposeBytes moves byte j of input i to byte i of output j, in each lane of 16 vectors.
func (s isa) transposeBytes(spill reg.Register, input func(i int) vec, output func(j int, v vec)) {
	interleave := func(a, b, c, d vec, low, high, wideLow, wideHigh func(...Op)) [4]vec {
		abLow, abHigh, cdLow, cdHigh := s.op(low, b, a), s.op(high, b, a), s.op(low, d, c), s.op(high, d, c)
		return [4]vec{s.op(wideLow, cdLow, abLow), s.op(wideHigh, cdLow, abLow), s.op(wideLow, cdHigh, abHigh), s.op(wideHigh, cdHigh, abHigh)}
	}
	for i := 0; i < 16; i += 4 {
		for j, v := range interleave(input(i), input(i+1), input(i+2), input(i+3), VPUNPCKLBW, VPUNPCKHBW, VPUNPCKLWD, VPUNPCKHWD) {
			s.move(v, at(spill, (4*j+i/4)*s.width))
		}
	}
	spilled := func(i int) vec { return s.op(s.move, at(spill, i*s.width)) }
	for i := 0; i < 16; i += 4 {
		for j, v := range interleave(spilled(i), spilled(i+1), spilled(i+2), spilled(i+3), VPUNPCKLDQ, VPUNPCKHDQ, VPUNPCKLQDQ, VPUNPCKHQDQ) {
			output(i+j, v)
		}
	}
}
