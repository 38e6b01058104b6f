package main

import (
	. "github.com/hopsweep/hopsweep/scripts/kernelgen/arm64"
	"github.com/hopsweep/hopsweep/scripts/kernelgen/contract"
)

const wordVectors = contract.WordBytes / VectorBytes

// A comparer works on margins: each neuron's limit less its field, so that a sign bit says that it fires.
type comparer struct {
	on, off  V
	laneBits [4]V // lane j of the ith has bit 4i+j
	byteBits V    // byte j has bit j%8
}

func newComparer() comparer {
	c := comparer{on: Broadcast(S, Param("on")), off: Broadcast(S, Param("off"))}
	for i := range c.laneBits {
		c.laneBits[i] = Constant(func(b int) int { return 1 << (4*i + b/4) >> (8 * (b % 4)) })
	}
	c.byteBits = Constant(func(b int) int { return 1 << (b % 8) })
	return c
}

func (c comparer) margins(fields, state R) (margins []V) {
	for quarter := range 4 {
		firing := Broadcast(H, Get("LSR", 16*quarter, state))
		for i, field := range Load(fields, 4*quarter*VectorBytes, 4) {
			margins = append(margins, Sub(S).Of(Bsl.To(Cmtst(S).Of(firing, c.laneBits[i]), c.on, c.off), field))
		}
	}
	return margins
}

// signs returns the sign bits of 64 values.
func (c comparer) signs(values []V) R {
	var bits []V
	for v := values; len(v) > 0; v = v[4:] {
		tops := Uzp2(B).Of(Uzp2(H).Of(v[0], v[1]), Uzp2(H).Of(v[2], v[3]))
		bits = append(bits, And.Of(CmltZero(B).Of(tops), c.byteBits))
	}
	nibbles := Addp(B).Reduce(bits...)
	return First(D, Addp(B).Of(nibbles, nibbles))
}

func decide() {
	fields, state, c := Base("fields"), Base("state"), newComparer()
	CountDown("word", Len("state"), 1, func() {
		Do("MOVD.P", c.signs(c.margins(fields, Get("MOVD", At(state, 0)))), At(state, 8))
		Do("ADD", contract.WordBytes, fields)
	})
}

// A word is 64 margins, which may be held with their bits inverted. Adding to those
// takes from the margins, so a flip either way needs no branch and no multiplication.
type word struct {
	held           []V
	inverted       R // all ones or zero
	rows, rowBytes R
}

// apply takes a row from the margins for a flip to +1, and else adds it.
func (w word) apply(flip R) {
	row, firing := rowOf(flip, w.rows, w.rowBytes), firingMask(flip)
	w.invert(Get("EOR", firing, w.inverted))
	Do("MOVD", firing, w.inverted)
	w.add(row)
}

func (w word) invert(mask R) {
	bits := Broadcast(B, mask)
	for _, v := range w.held {
		Eor.To(v, v, bits)
	}
}

func (w word) add(row R) {
	for first := 0; first < wordVectors; first += 4 {
		for i, weights := range Load(row, first*VectorBytes, 4) {
			Add(S).To(w.held[first+i], w.held[first+i], weights)
		}
	}
}

// cascade keeps one word's margins in registers, and brings them up to date with the flips so far.
func cascade() {
	c, flips, count := newComparer(), Base("flips"), Len("flips")
	from, limit, status := Param("from"), Param("limit"), Param("status")
	first, ahead := Get("AND", -64, from), Get("LSL", from, Get("MOVD", -1))
	fields, state := Get("ADD", Shifted(first, 2), Base("fields")), Get("ADD", Get("LSR", 3, first), Base("state"))
	rows, rowBytes := Get("ADD", Shifted(first, 2), Param("rows")), Get("LSL", 2, Param("stride"))

	Label("word")
	bits := Get("MOVD", At(state, 0))
	margins := word{c.margins(fields, bits), Get("MOVD", 0), rows, rowBytes}
	Branch("CBZ", "look", count)
	earlier := Get("MOVD", flips)
	CountDown("replay", Get("MOVD", count), 1, func() { margins.apply(Get("MOVWU.P", At(earlier, 4))) })

	Label("look")
	firing := Get("EOR", margins.inverted, c.signs(margins.held))
	unstable := Get("AND", ahead, Get("EOR", firing, bits))
	Branch("CBZ", "next", unstable)
	position := Get("ADD", first, lowestBit(unstable))
	Do("CMP", limit, position)
	Branch("BGE", "finished")
	// Another thread may have filled the row, so it must not be read before its status.
	Do("CMP", contract.RowReady, Get("LDARW", At(Get("ADD", Shifted(position, 2), status), 0)))
	Branch("BNE", "stopped")
	negated := Get("NEG", unstable)
	Do("EOR", negated, unstable, ahead)
	Do("EOR", Get("AND", negated, unstable), bits)
	Do("MOVD", bits, At(state, 0))
	flip := Get("ORR", Shifted(position, 1), Get("AND", 1, Get("LSR", position, firing)))
	Do("MOVW", flip, Form("(R%v)(%v)", flips, Shifted(count, 2)))
	Do("ADD", 1, count)
	margins.apply(flip)
	Branch("B", "look")

	Label("next")
	Do("ADD", 64, first)
	Do("ADD", contract.WordBytes, fields)
	Do("ADD", contract.WordBytes, rows)
	Do("ADD", 8, state)
	Do("MOVD", -1, ahead)
	Do("CMP", limit, first)
	Branch("BLT", "word")
	Label("finished")
	Do("MOVD", limit, position)
	Label("stopped")
	Return(position, count)
}

// addRows keeps a word of fields in registers. They move as inverted margins do.
func addRows() {
	fields, flips, left := Param("fields"), Base("flips"), Len("flips")
	sums := word{Load(fields, 0, wordVectors), Get("MOVD", -1), Param("rows"), Get("LSL", 2, Param("stride"))}
	Branch("CBZ", "flip", Param("allFiring"))
	CountDown("firing", left, 1, func() { sums.add(rowOf(Get("MOVWU.P", At(flips, 4)), sums.rows, sums.rowBytes)) })
	Branch("B", "done")
	CountDown("flip", left, 1, func() { sums.apply(Get("MOVWU.P", At(flips, 4))) })
	sums.invert(Get("MVN", sums.inverted))
	Label("done")
	Store(fields, 0, sums.held...)
}
