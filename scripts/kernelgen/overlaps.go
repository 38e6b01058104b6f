package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// overlaps counts differing bits for four rows at a time.
func (s isa) overlaps() {
	s.begin("overlaps")
	out, row, stateBytes := base("out"), base("rows"), shifted(length("state"), 3)
	threeRows := GP64()
	LEAQ(Mem{Base: stateBytes, Index: stateBytes, Scale: 2}, threeRows)
	rows := []Mem{at(row, 0), indexed(row, stateBytes, 0), {Base: row, Index: stateBytes, Scale: 2}, indexed(row, threeRows, 0)}

	countDown("fourRows", length("out"), 4, func() {
		state, left := base("state"), copied(stateBytes)
		// differences reads one vector of each row.
		differences := func(use func(r int, v vec)) {
			v := s.op(s.move, at(state, 0))
			for r := range rows {
				use(r, s.op(s.xor, rows[r], v))
			}
			ADDQ(U8(s.width), state)
			ADDQ(U8(s.width), row)
		}
		sums := s.zeros(4)
		if s.wide() {
			countDown("vector", left, s.width, func() {
				differences(func(r int, v vec) { VPADDQ(s.op(VPOPCNTQ, v), sums[r], sums[r]) })
			})
		} else {
			s.countByNibbles(sums, left, differences)
		}

		distances, n := s.sumEach(sums), XMM()
		VMOVD(param32("n"), n)
		VPBROADCASTD(n, n)
		VPSUBD(distances, n, n)
		VPSUBD(distances, n, n)
		VMOVDQU(n, at(out, 0))
		ADDQ(U8(16), out)
		ADDQ(threeRows, row)
	})
	end()
}

// countByNibbles stands in for a population count, and widens its bytes before they can wrap.
func (s isa) countByNibbles(sums []vec, left reg.Register, differences func(func(int, vec))) {
	const runBytes = 31 * 32
	nibble := s.bytes(0x0f)
	ones := s.op(s.move, s.constant(func(i int) int { return bits.OnesCount(uint(i % 16)) }))
	countDown("run", left, runBytes, func() {
		counts, run := s.zeros(4), copied(U32(runBytes))
		CMPQ(left, run)
		CMOVQLT(left, run)
		countDown("vector", run, s.width, func() {
			differences(func(r int, v vec) {
				VPADDB(s.op(VPSHUFB, s.op(s.and, nibble, v), ones), counts[r], counts[r])
				VPADDB(s.op(VPSHUFB, s.op(s.and, nibble, s.op(VPSRLW, U8(4), v)), ones), counts[r], counts[r])
			})
		})
		zero := s.zeros(1)[0]
		for r := range sums {
			total := s.vec()
			VPSADBW(zero, counts[r], total)
			VPADDQ(total, sums[r], sums[r])
		}
	})
}

// sumEach adds up the 64-bit elements of each of four vectors, as four 32-bit sums.
func (s isa) sumEach(v []vec) reg.Register {
	ab, cd := s.op(VPADDQ, s.op(VPSLLQ, U8(32), v[1]), v[0]), s.op(VPADDQ, s.op(VPSLLQ, U8(32), v[3]), v[2])
	sums := s.op(VPADDD, s.op(VPUNPCKLQDQ, cd, ab), s.op(VPUNPCKHQDQ, cd, ab))
	upper := YMM()
	if s.wide() {
		VEXTRACTI64X4(U8(1), sums, upper)
		VPADDD(upper, sums.AsY(), sums.AsY())
	}
	VEXTRACTI128(U8(1), sums.AsY(), upper.AsX())
	VPADDD(upper.AsX(), sums.AsX(), sums.AsX())
	return sums.AsX()
}

// addColumns counts in bytes, a band at a time, the flips towards each pattern.
func (s isa) addColumns() {
	s.begin("addColumns")
	d, columns, patterns := base("d"), base("columns"), length("d")
	columnBytes, count := copied(patterns), copied(length("flips"))
	SHRQ(U8(3), columnBytes)
	twice := GP32()
	LEAL(indexed(count, count, 0), twice)
	away := s.broadcast(twice)

	countDown("band", patterns, 128, func() {
		eachFlip := func(use func(column Mem, flip reg.GPVirtual)) {
			flips := base("flips")
			countDown("flip", copied(count), 1, func() {
				flip := GP64()
				MOVL(at(flips, 0), flip.As32())
				offset := copied(flip)
				SHRQ(U8(1), offset)
				IMULQ(columnBytes, offset)
				ANDL(U8(1), flip.As32())
				DECQ(flip) // all ones for a flip to -1
				use(indexed(columns, offset, 0), flip)
				ADDQ(U8(4), flips)
			})
		}
		add := func(i int, fourTimes vec) {
			s.move(s.op(VPADDD, at(d, i*s.width), s.op(VPSUBD, away, fourTimes)), at(d, i*s.width))
		}
		if s.wide() {
			s.countByMasks(eachFlip, add)
		} else {
			s.countByCompares(eachFlip, add)
		}
		ADDQ(U32(4*128), d)
		ADDQ(U8(16), columns)
	})
	end()
}

func (s isa) countByMasks(eachFlip func(func(Mem, reg.GPVirtual)), add func(int, vec)) {
	counts, one := s.zeros(2), s.bytes(1)
	eachFlip(func(column Mem, invert reg.GPVirtual) {
		for i, count := range counts {
			word, mask := copied(column.Offset(8*i)), K()
			XORQ(invert, word)
			KMOVQ(word, mask)
			VPADDB(one, count, mask, count)
		}
	})
	for i := range 8 {
		lane := XMM()
		VEXTRACTI32X4(U8(i%4), counts[i/4], lane)
		add(i, s.op(VPSLLD, U8(2), s.op(VPMOVZXBD, lane)))
	}
}

// countByCompares counts for pattern 8k+j of a chunk in byte 4j+k, where a broadcast puts its bit.
func (s isa) countByCompares(eachFlip func(func(Mem, reg.GPVirtual)), add func(int, vec)) {
	counts, bit := s.zeros(4), s.op(s.move, s.constant(func(i int) int { return 1 << (i / 4) }))
	eachFlip(func(column Mem, invert reg.GPVirtual) {
		towards := s.op(three(VPANDN), bit, s.broadcast(invert.As32()))
		for i, count := range counts {
			VPSUBB(s.op(VPCMPEQB, towards, s.op(s.and, bit, s.op(VPBROADCASTD, column.Offset(4*i)))), count, count)
		}
	})
	fourBytes := s.dwords(4 * 0xff)
	for i := range 16 {
		if i%4 == 0 {
			add(i, s.op(s.and, fourBytes, s.op(VPSLLD, U8(2), counts[i/4])))
		} else {
			add(i, s.op(s.and, fourBytes, s.op(VPSRLD, U8(8*(i%4)-2), counts[i/4])))
		}
	}
}
