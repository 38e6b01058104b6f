// Dense writes the assembly of core/dense or core/learn, as -pkg says, for AVX2 with FMA.
// Each routine has a twin in Go there, which defines what it computes.
package main

import (
	"flag"

	"github.com/hopsweep/hopsweep/scripts/kernelgen/contract"
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const vectorBytes = 32

// A float emits the routines for one width of number.
type float struct {
	bits      int
	broadcast func(from, to Op)
	fma       func(...Op)
}

func main() {
	flag.Parse()
	if flag.Lookup("pkg").Value.String() == "learn" {
		advance()
		Generate()
		return
	}
	transpose()
	for _, f := range []float{
		{32, func(from, to Op) { VBROADCASTSS(from, to) }, VFMADD231PS},
		{64, func(from, to Op) { VBROADCASTSD(from, to) }, VFMADD231PD},
	} {
		f.tile()
		f.addScaled()
		f.dot()
	}
	Generate()
}

func (f float) begin(routine string) {
	name, signature := contract.Dense(routine, f.bits)
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

func end() {
	VZEROUPPER()
	RET()
}

func param(name string) reg.Register { return Load(Param(name), GP64()) }

// bytes loads a count of numbers as a count of bytes.
func (f float) bytes(name string) reg.Register {
	r := param(name)
	IMUL3Q(U8(f.bits/8), r, r)
	return r
}

func load(from Mem) reg.VecVirtual {
	v := YMM()
	VMOVUPS(from, v)
	return v
}

// rows addresses the rows of a tile from two registers, which it also returns.
func rows(top, down reg.Register) (row [contract.TileRows]Mem, middle reg.Register) {
	middle = GP64()
	LEAQ(Mem{Base: top, Index: down, Scale: 2}, middle)
	ADDQ(down, middle)
	for i, base := range []reg.Register{top, middle} {
		row[3*i] = Mem{Base: base}
		row[3*i+1] = Mem{Base: base, Index: down, Scale: 1}
		row[3*i+2] = Mem{Base: base, Index: down, Scale: 2}
	}
	return row, middle
}

func (f float) tile() {
	f.begin("tile")
	c, _ := rows(param("c"), f.bytes("cDown"))
	top := param("a")
	a, middle := rows(top, f.bytes("aDown"))
	across, b, depth := f.bytes("aAcross"), param("b"), param("depth")
	var sums [contract.TileRows][2]reg.VecVirtual
	for i := range sums {
		sums[i] = [2]reg.VecVirtual{load(c[i]), load(c[i].Offset(vectorBytes))}
		PREFETCHT0(c[i].Offset(2*contract.TileBytes - 1)) // the next tile
	}
	Label("term")
	left, right := load(Mem{Base: b}), load(Mem{Base: b, Disp: vectorBytes})
	PREFETCHT0(Mem{Base: b, Disp: 8 * contract.TileBytes})
	for i, sum := range sums {
		factor := YMM()
		f.broadcast(a[i], factor)
		f.fma(left, factor, sum[0])
		f.fma(right, factor, sum[1])
	}
	ADDQ(across, top)
	ADDQ(across, middle)
	ADDQ(U8(contract.TileBytes), b)
	DECQ(depth)
	JNZ(LabelRef("term"))
	for i, sum := range sums {
		VMOVUPS(sum[0], c[i])
		VMOVUPS(sum[1], c[i].Offset(vectorBytes))
	}
	end()
}

// transpose emits the copy of 8 rows of float32s to 8 columns, by squares.
func transpose() {
	f := float{bits: 32}
	f.begin("transpose")
	to, toDown, from, fromDown, squares := param("to"), f.bytes("toDown"), param("from"), f.bytes("fromDown"), param("squares")
	Label("square")
	var v [8]Op
	row := GP64()
	MOVQ(from, row)
	for i := range v {
		v[i] = load(Mem{Base: row})
		ADDQ(fromDown, row)
	}
	for range 2 { // transposes each quarter
		old := v
		for i := 0; i < len(v); i += 2 {
			a := i/4*4 + i%4/2
			v[i], v[i+1] = op(VUNPCKLPS, old[a+2], old[a]), op(VUNPCKHPS, old[a+2], old[a])
		}
	}
	for i := range v {
		joined := YMM()
		VPERM2F128(U8(0x20+i/4*0x11), v[i%4+4], v[i%4], joined)
		VMOVUPS(joined, Mem{Base: to})
		ADDQ(toDown, to)
	}
	ADDQ(U8(vectorBytes), from)
	DECQ(squares)
	JNZ(LabelRef("square"))
	end()
}

// eachVector emits a loop over the runs of x and y.
func eachVector(body func(place int, x, y Mem)) {
	x, y, runs := param("x"), param("y"), param("runs")
	Label("run")
	for place := range contract.RunBytes / vectorBytes {
		body(place, Mem{Base: x, Disp: place * vectorBytes}, Mem{Base: y, Disp: place * vectorBytes})
	}
	ADDQ(U32(contract.RunBytes), x)
	ADDQ(U32(contract.RunBytes), y)
	DECQ(runs)
	JNZ(LabelRef("run"))
}

func (f float) addScaled() {
	f.begin("addScaled")
	scale := YMM()
	f.broadcast(Mem{Base: param("scale")}, scale)
	eachVector(func(_ int, x, y Mem) {
		sum := load(y)
		f.fma(x, scale, sum)
		VMOVUPS(sum, y)
	})
	end()
}

func (f float) dot() {
	f.begin("dot")
	lanes := Mem{Base: param("lanes")}
	var sums [contract.RunBytes / vectorBytes]reg.VecVirtual
	for place := range sums {
		sums[place] = load(lanes.Offset(place * vectorBytes))
	}
	eachVector(func(place int, x, y Mem) { f.fma(x, load(y), sums[place]) })
	for place, sum := range sums {
		VMOVUPS(sum, lanes.Offset(place*vectorBytes))
	}
	end()
}
