package main

import (
	"github.com/hopsweep/hopsweep/scripts/kernelgen/contract"
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A comparer works on margins: each neuron's limit less its field, so that a sign bit says that it fires.
type comparer struct {
	isa
	on, off vec
}

func (s isa) comparer() comparer {
	return comparer{s, s.broadcast(param32("on")), s.broadcast(param32("off"))}
}

func (c comparer) margins(fields reg.Register, state Mem) []vec {
	margins := make([]vec, contract.WordBytes/c.width)
	for i := range margins {
		limits := c.vec()
		if c.wide() {
			firing := K()
			KMOVW(state.Offset(2*i), firing)
			VPBLENDMD(c.on, c.off, firing, limits)
		} else {
			toSignBit := c.constant(func(b int) int { return (31 - 8*(i%4) - b/4) >> (8 * (b % 4)) })
			VBLENDVPS(c.op(VPSLLVD, toSignBit, c.op(VPBROADCASTD, state.Offset(i/4*4))), c.on, c.off, limits)
		}
		margins[i] = c.op(VPSUBD, at(fields, i*c.width), limits)
	}
	return margins
}

// signs returns the sign bits of 64 values.
func (s isa) signs(values []vec) reg.GPVirtual {
	word := GP64()
	if s.wide() {
		k := []reg.OpmaskVirtual{K(), K(), K(), K()}
		for i, v := range values {
			VPMOVD2M(v, k[i])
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
		v := values[4*half:]
		VPMOVMSKB(s.op(VPERMD, s.op(VPACKSSWB, s.op(VPACKSSDW, v[3], v[2]), s.op(VPACKSSDW, v[1], v[0])), order), to.As32())
	}
	ORQ(shifted(upper, 32), word)
	return word
}

func (s isa) decide() {
	s.begin("decide")
	fields, state, c := base("fields"), base("state"), s.comparer()
	countDown("word", length("state"), 1, func() {
		MOVQ(s.signs(c.margins(fields, at(state, 0))), at(state, 0))
		ADDQ(U32(contract.WordBytes), fields)
		ADDQ(U8(8), state)
	})
	end()
}

// cascade keeps one word's margins in registers, and brings them up to date with the flips so far.
func (s isa) cascade() {
	s.begin("cascade")
	c, flips, count := s.comparer(), base("flips"), length("flips")
	first, ahead := param64("from"), copied(I32(-1))
	SHLXQ(first, ahead, ahead)
	ANDQ(I8(-64), first)
	fields, rows, state, rowBytes := base("fields"), param64("rows"), copied(first), shifted(param64("stride"), 2)
	LEAQ(Mem{Base: fields, Index: first, Scale: 4}, fields)
	LEAQ(Mem{Base: rows, Index: first, Scale: 4}, rows)
	SHRQ(U8(3), state)
	ADDQ(base("state"), state)
	position, flip, replayed := GP64(), GP64(), GP64()

	Label("word")
	margins := c.margins(fields, at(state, 0))
	XORQ(replayed, replayed)
	JMP(LabelRef("more"))
	Label("replay")
	MOVL(Mem{Base: flips, Index: replayed, Scale: 4}, flip.As32())
	MOVQ(flip, position)
	SHRQ(U8(1), position)
	ANDL(U8(1), flip.As32())
	s.applyFlip(margins, rows, rowBytes, position, flip)
	INCQ(replayed)
	Label("more")
	CMPQ(replayed, count)
	JLT(LabelRef("replay"))

	Label("look")
	unstable := s.signs(margins)
	XORQ(at(state, 0), unstable)
	ANDQ(ahead, unstable)
	Label("known")
	JZ(LabelRef("next"))
	TZCNTQ(unstable, position)
	bit := GP64()
	BLSIQ(unstable, bit)
	SHRXQ(position, at(state, 0), flip)
	ANDL(U8(1), flip.As32())
	XORL(U8(1), flip.As32())
	ADDQ(first, position)
	CMPQ(position, param64("limit"))
	JGE(LabelRef("finished"))
	CMPL(Mem{Base: param64("status"), Index: position, Scale: 4}, U8(contract.RowReady))
	JNE(LabelRef("stopped"))
	BLSMSKQ(unstable, ahead)
	NOTQ(ahead)
	XORQ(bit, at(state, 0))
	LEAL(Mem{Base: flip, Index: position, Scale: 2}, bit.As32())
	MOVL(bit.As32(), Mem{Base: flips, Index: count, Scale: 4})
	INCQ(count)
	s.applyFlip(margins, rows, rowBytes, position, flip)

	// A flip seldom changes which others will. As a branch, that lets the next one start before this one's row has come.
	now := s.signs(margins)
	XORQ(at(state, 0), now)
	ANDQ(ahead, now)
	BLSRQ(unstable, unstable)
	CMPQ(now, unstable)
	JNE(LabelRef("look"))
	TESTQ(unstable, unstable)
	JMP(LabelRef("known"))

	Label("next")
	ADDQ(U8(64), first)
	ADDQ(U32(contract.WordBytes), fields)
	ADDQ(U32(contract.WordBytes), rows)
	ADDQ(U8(8), state)
	MOVQ(I32(-1), ahead)
	CMPQ(first, param64("limit"))
	JLT(LabelRef("word"))
	Label("finished")
	Load(Param("limit"), position)
	Label("stopped")
	Store(position, ReturnIndex(0))
	Store(count, ReturnIndex(1))
	end()
}

// applyFlip takes a row from the margins for a flip to +1, and else adds it. It uses up position and firing.
func (s isa) applyFlip(margins []vec, rows, rowBytes reg.Register, position, firing reg.GPVirtual) {
	IMULQ(rowBytes, position)
	NEGL(firing.As32())
	if !s.wide() {
		ORL(U8(1), firing.As32())
	}
	sign := s.broadcast(firing.As32())
	for i, margin := range margins {
		if row := indexed(rows, position, i*s.width); s.wide() {
			VPADDD(s.op(s.xor, row, sign), s.op(VPSUBD, sign, margin), margin)
		} else {
			VPADDD(s.op(three(VPSIGND), sign, s.op(s.move, row)), margin, margin)
		}
	}
}

// addRows keeps a word of fields in registers.
func (s isa) addRows() {
	s.begin("addRows")
	fields, rows, rowBytes, flips := param64("fields"), param64("rows"), shifted(param64("stride"), 2), base("flips")
	sums := make([]vec, contract.WordBytes/s.width)
	for i := range sums {
		sums[i] = s.op(s.move, at(fields, i*s.width))
	}
	left, allFiring := length("flips"), Load(Param("allFiring"), GP8())
	TESTB(allFiring, allFiring)
	JZ(LabelRef("flip"))
	countDown("firing", left, 1, func() {
		row := GP64()
		MOVL(at(flips, 0), row.As32())
		SHRQ(U8(1), row)
		IMULQ(rowBytes, row)
		ADDQ(rows, row)
		for i, sum := range sums {
			VPADDD(at(row, i*s.width), sum, sum)
		}
		ADDQ(U8(4), flips)
	})
	JMP(LabelRef("done"))
	countDown("flip", left, 1, func() {
		position, silent := GP64(), GP64()
		MOVL(at(flips, 0), position.As32())
		ANDNL(copied(U32(1)).As32(), position.As32(), silent.As32())
		SHRQ(U8(1), position)
		s.applyFlip(sums, rows, rowBytes, position, silent) // which works on margins, the negative of fields
		ADDQ(U8(4), flips)
	})
	Label("done")
	for i, sum := range sums {
		s.move(sum, at(fields, i*s.width))
	}
	end()
}
