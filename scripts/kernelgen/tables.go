package main

import (
	"github.com/hopsweep/hopsweep/scripts/kernelgen/contract"
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// digits narrows a chunk to bytes. That leaves groups 0, 2, 4 and 6 in one lane
// and the odd groups in the other, so each vector of tables comes out in order.
func (s isa) digits() {
	s.begin("digits")
	tables, d, chunks := base("tables"), base("d"), param32("chunks")
	round, shift, zero := s.broadcast(param32("round")), s.broadcast(param32("shift")), s.zeros(1)[0]
	results := []reg.Register{GP32(), GP32(), GP32(), GP32()}
	made, more, full, norm := results[0], results[1], results[2], results[3]
	for _, r := range results {
		XORL(r, r)
	}

	chunk, offset, size, saturated := GP32(), GP64(), GP32(), GP32()
	digits, sizes := s.vec(), s.vec()
	var values [4]vec
	narrow := func() {
		VPACKSSWB(s.op(VPACKSSDW, values[3], values[2]), s.op(VPACKSSDW, values[1], values[0]), digits)
	}
	measure := func() {
		sum, other := YMM(), XMM()
		VPABSB(digits, sizes)
		VPSADBW(zero, sizes, sum)
		VEXTRACTI128(U8(1), sum, other)
		VPADDD(other, sum.AsX(), sum.AsX())
		VPSHUFD(U8(2), sum.AsX(), other)
		VPADDD(other, sum.AsX(), sum.AsX())
		VMOVD(sum.AsX(), size)
	}

	Label("chunk")
	BLSIL(chunks, chunk)
	TZCNTL(chunks, offset.As32())
	SHLL(U8(7), offset.As32())
	for i := range values {
		values[i] = s.op(VPSRAVD, shift, s.op(VPADDD, indexed(d, offset, 32*i), round))
	}
	narrow()
	measure()
	VPMOVMSKB(s.op(VPADDB, s.constant(func(int) int { return 1 }), sizes), saturated)
	TESTL(saturated, saturated)
	JNZ(LabelRef("split"))
	CMPL(size, U32(255))
	JLE(LabelRef("fits"))

	Label("split")
	ORL(chunk, more)
	lowest := s.dwords(15)
	for _, v := range values {
		VPAND(lowest, v, v)
	}
	narrow()
	VPSHUFB(digits, s.op(s.move, s.constant(func(i int) int { return (i+8)%16 - 8 })), digits)
	measure()
	CMPL(size, U32(256))
	JNE(LabelRef("fits"))
	ORL(chunk, full)
	JMP(LabelRef("next"))

	Label("fits")
	TESTL(size, size)
	JZ(LabelRef("next"))
	ORL(chunk, made)
	ADDL(size, norm)
	s.fillTables(tables, digits, zero)
	ADDQ(U32(contract.TableBytes), tables)

	Label("next")
	XORL(chunk, chunks)
	JNZ(LabelRef("chunk"))
	for i, r := range results {
		Store(r, ReturnIndex(i))
	}
	end()
}

// fillTables joins each digit's two entries into four for a pair of digits, and those into 16.
func (s isa) fillTables(tables reg.Register, digits, zero vec) {
	join := func(v vec, by contract.Join) vec {
		return s.op(VPADDB, s.op(VPSHUFB, s.constant(by[0]), v), s.op(VPSHUFB, s.constant(by[1]), v))
	}
	positive := s.op(VPMAXSB, zero, digits)
	negative := s.op(VPSUBB, digits, positive)
	for half, unpack := range []func(...Op){VPUNPCKLBW, VPUNPCKHBW} {
		pairs := join(s.op(unpack, positive, negative), contract.JoinDigits)
		for group := range 2 {
			s.move(join(pairs, contract.JoinPairs(group)), at(tables, 32*(2*half+group)))
		}
	}
}

// lookup sums a chunk in bytes and the chunks in words. The sum of whole words
// and that of their upper bytes together give the sum of the lower bytes.
func (s isa) lookup() {
	s.begin("lookup")
	fields, tile := base("fields"), param64("tiles")
	vectors := contract.TileNeurons / s.width
	norm, shift := param32("norm"), param32("shift")
	SHLXL(shift, norm, norm)
	INCL(shift)

	countDown("tile", length("fields"), contract.TileNeurons, func() {
		tables, chunks := param64("tables"), param32("chunks")
		words, uppers, sums := s.zeros(vectors), s.zeros(vectors), make([]vec, vectors)

		Label("chunk")
		chunk := GP64()
		TZCNTL(chunks, chunk.As32())
		SHLL(U8(10), chunk.As32())
		ADDQ(tile, chunk)
		for group := range 8 {
			table := s.op(s.everyLane, at(tables, 16*group))
			for v := range sums {
				entries := s.op(VPSHUFB, at(chunk, group*contract.TileNeurons+v*s.width), table)
				if group == 0 {
					sums[v] = entries
				} else {
					VPADDB(entries, sums[v], sums[v])
				}
			}
		}
		for v, sum := range sums {
			VPADDW(sum, words[v], words[v])
			VPADDW(s.op(VPSRLW, U8(8), sum), uppers[v], uppers[v])
		}
		SUBQ(I8(-contract.TableBytes), tables)
		BLSRL(chunks, chunks)
		JNZ(LabelRef("chunk"))

		offset, scale, lowWord := s.broadcast(norm), s.broadcast(shift), s.dwords(0xffff)
		for v, upper := range uppers {
			lower := s.op(VPSUBW, s.op(VPSLLW, U8(8), upper), words[v])
			for k := range 4 {
				sum, to := []vec{lower, upper}[k%2], at(fields, (4*v+k)*s.width)
				if k < 2 {
					sum = s.op(s.and, lowWord, sum)
				} else {
					sum = s.op(VPSRLD, U8(16), sum)
				}
				s.move(s.op(VPADDD, to, s.op(VPSUBD, offset, s.op(VPSLLVD, scale, sum))), to)
			}
		}
		ADDQ(U32(4*contract.TileNeurons), fields)
		ADDQ(param64("tileBytes"), tile)
	})
	end()
}
