package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (s isa) addRow() {
	s.begin("addRow", "(sum, fields, row []int32, subtract bool)")
	sum, fields, row, left := base("sum"), base("fields"), base("row"), length("sum")
	loop := func(label string, combine func(...Op)) {
		countDown(label, left, 64, func() {
			for i := 0; i < 4*64; i += s.width {
				s.move(s.op(combine, at(row, i), s.op(s.move, at(fields, i))), at(sum, i))
			}
			for _, p := range []reg.Register{sum, fields, row} {
				ADDQ(U32(4*64), p)
			}
		})
		end()
	}
	subtract := Load(Param("subtract"), GP8())
	TESTB(subtract, subtract)
	JNZ(LabelRef("minus"))
	loop("plus", VPADDD)
	loop("minus", VPSUBD)
}

func (s isa) unstable() {
	s.begin("unstable", "(fields []int32, state []uint64, from int, on, off int32) (word int, mask uint64)")
	fields, state, words, word := base("fields"), base("state"), length("state"), param64("from")
	on, off := s.broadcast(param32("on")), s.broadcast(param32("off"))
	mask := copied(I32(-1))
	SHLXQ(word, mask, mask)
	SHRQ(U8(6), word)
	ADDQ(shifted(copied(word), 8), fields)

	Label("word")
	values := make([]vec, 4*64/s.width)
	for i := range values {
		values[i] = s.op(s.move, at(fields, i*s.width))
	}
	aboveOn, aboveOff := s.above(values, on), s.above(values, off)
	firing := copied(Mem{Base: state, Index: word, Scale: 8})
	ANDNQ(firing, aboveOn, aboveOn)
	ANDNQ(aboveOff, firing, aboveOff)
	ORQ(aboveOn, aboveOff)
	ANDQ(aboveOff, mask)
	JNZ(LabelRef("done"))
	INCQ(word)
	CMPQ(word, words)
	JGE(LabelRef("done"))
	ADDQ(U32(4*64), fields)
	NOTQ(mask)
	JMP(LabelRef("word"))

	Label("done")
	Store(word, ReturnIndex(0))
	Store(mask, ReturnIndex(1))
	end()
}

// above returns a bit for each of 64 values: whether it is above the limit.
func (s isa) above(values []vec, limit vec) reg.Register {
	word := GP64()
	if s.wide() {
		k := []reg.OpmaskVirtual{K(), K(), K(), K()}
		for i, v := range values {
			VPCMPGTD(limit, v, k[i])
		}
		KUNPCKWD(k[0], k[1], k[0])
		KUNPCKWD(k[2], k[3], k[2])
		KUNPCKDQ(k[0], k[2], k[0])
		KMOVQ(k[0], word)
		return word
	}
	// Packing works within lanes, so it leaves groups of four out of order.
	order := s.op(s.move, s.constant(func(i int) int { return (i/8 + i/4%2*4) >> (8 * (i % 4)) }))
	upper := GP64()
	for half, to := range []reg.GPVirtual{word, upper} {
		pair := func(i int) vec {
			return s.op(VPACKSSDW, s.op(VPCMPGTD, limit, values[4*half+i+1]), s.op(VPCMPGTD, limit, values[4*half+i]))
		}
		VPMOVMSKB(s.op(VPERMD, s.op(VPACKSSWB, pair(2), pair(0)), order), to.As32())
	}
	ORQ(shifted(upper, 32), word)
	return word
}
