package main

import (
	. "github.com/hopsweep/hopsweep/scripts/kernelgen/arm64"
	"github.com/hopsweep/hopsweep/scripts/kernelgen/contract"
)

const runVectors = contract.RunBytes / VectorBytes

// A float emits the routines of core/dense for one width of number.
type float struct {
	lane Lane
	move string // of one number
}

// bytes loads a count of numbers as a count of bytes.
func (f float) bytes(name string) R { return Get("LSL", int(f.lane), Param(name)) }

// rows returns the addresses of the rows of a tile.
func rows(top, down R) []R {
	all := []R{top}
	for i := range contract.TileRows - 1 {
		all = append(all, Get("ADD", down, all[i]))
	}
	return all
}

// tile keeps 24 vectors of sums in registers, and multiplies by a lane, which spares a broadcast.
func (f float) tile() {
	const vectors = contract.TileBytes / VectorBytes
	c, a := rows(Param("c"), f.bytes("cDown")), rows(Param("a"), f.bytes("aDown"))
	across, column, b := f.bytes("aAcross"), Get("MOVD", 0), Param("b")
	var sums [contract.TileRows][]V
	for i := range sums {
		sums[i] = Load(c[i], 0, vectors)
		Do("PRFM", At(c[i], 2*contract.TileBytes-8), "PLDL1KEEP") // the next tile
	}
	CountDown("term", Param("depth"), 1, func() {
		right := Load(b, 0, vectors)
		for i := range sums {
			factor := GetV(f.move, Indexed(a[i], column))
			for j, sum := range sums[i] {
				FmlaFirst(f.lane).To(sum, right[j], factor)
			}
		}
		Do("ADD", across, column)
		Do("ADD", contract.TileBytes, b)
	})
	for i := range sums {
		Store(c[i], 0, sums[i]...)
	}
}

// transpose emits the copy of 8 rows of float32s to 8 columns, by squares.
func (f float) transpose() {
	to, toDown, from, fromDown := Param("to"), f.bytes("toDown"), Param("from"), f.bytes("fromDown")
	CountDown("square", Param("squares"), 1, func() {
		var halves [2][]V
		row := Get("MOVD", from)
		for range 8 {
			for half, v := range Load(row, 0, 2) {
				halves[half] = append(halves[half], v)
			}
			Do("ADD", fromDown, row)
		}
		for _, half := range halves {
			left, right := Interleave(S, half[:4]), Interleave(S, half[4:])
			for i := range left {
				Store(to, 0, left[i], right[i])
				Do("ADD", toDown, to)
			}
		}
		Do("ADD", 2*VectorBytes, from)
	})
}

// eachRun emits a loop over the runs of x and y.
func eachRun(body func(xs, ys []V, y R)) {
	x, y := Param("x"), Param("y")
	CountDown("run", Param("runs"), 1, func() {
		body(Load(x, 0, runVectors), Load(y, 0, runVectors), y)
		Do("ADD", contract.RunBytes, x)
		Do("ADD", contract.RunBytes, y)
	})
}

func (f float) addScaled() {
	scale := BroadcastNext(f.lane, Param("scale"))
	eachRun(func(xs, ys []V, y R) {
		for i, sum := range ys {
			Fmla(f.lane).To(sum, xs[i], scale)
		}
		Store(y, 0, ys...)
	})
}

func (f float) dot() {
	lanes := Param("lanes")
	sums := Load(lanes, 0, runVectors)
	eachRun(func(xs, ys []V, _ R) {
		for i, sum := range sums {
			Fmla(f.lane).To(sum, xs[i], ys[i])
		}
	})
	Store(lanes, 0, sums...)
}
