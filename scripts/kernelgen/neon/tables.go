package main

import (
	. "github.com/hopsweep/hopsweep/scripts/kernelgen/arm64"
	"github.com/hopsweep/hopsweep/scripts/kernelgen/contract"
)

// digits narrows a chunk to two vectors of bytes.
func digits() {
	tables, d, chunks := Base("tables"), Base("d"), Param("chunks")
	round, right := Broadcast(S, Param("round")), Broadcast(S, Get("NEG", Param("shift")))
	made, more, full, norm := Get("MOVD", 0), Get("MOVD", 0), Get("MOVD", 0), Get("MOVD", 0)
	saturated, nibble := Bytes(127), Bytes(15)
	signed := Constant(func(i int) int { return (i+8)%16 - 8 })
	fill := tableFiller()

	Label("chunk")
	chunk := Get("AND", Get("NEG", chunks), chunks)
	values := Load(Get("ADD", Shifted(lowestBit(chunks), 7), d), 0, 8)
	for i, v := range values {
		values[i] = Sshl(S).Of(Add(S).Of(v, round), right)
	}
	digits := saturate(B, saturate(H, values))
	sum, sizes := sumOfSizes(digits)
	Uadalp(B).To(sum, Cmhs(B).Of(Umax(B).Reduce(sizes...), saturated)) // a saturated digit makes it too large
	size := First(H, Addv(H).Of(sum))
	Do("CMP", 255, size)
	Branch("BLE", "fits")

	Do("ORR", chunk, more)
	for i, v := range digits {
		low := Uzp1(B).Of(Uzp1(H).Reduce(values[4*i:][:2]...), Uzp1(H).Reduce(values[4*i+2:][:2]...))
		Tbl.To(v, signed, And.Of(low, nibble))
	}
	sum, _ = sumOfSizes(digits)
	Do("MOVD", First(H, Addv(H).Of(sum)), size)
	Do("CMP", 256, size)
	Branch("BNE", "fits")
	Do("ORR", chunk, full)
	Branch("B", "next")

	Label("fits")
	Branch("CBZ", "next", size)
	Do("ORR", chunk, made)
	Do("ADD", size, norm)
	for _, v := range digits {
		fill(tables, v)
	}

	Label("next")
	Do("EOR", chunk, chunks)
	Branch("CBNZ", "chunk", chunks)
	Return(made, more, full, norm)
}

func lowestBit(r R) R { return Get("CLZ", Get("RBIT", r)) }

// saturate narrows each pair of vectors to one.
func saturate(narrow Lane, wide []V) (vs []V) {
	for i := 0; i < len(wide); i += 2 {
		vs = append(vs, Sqxtn(narrow, 1).To(Sqxtn(narrow, 0).Of(wide[i]), wide[i+1]))
	}
	return vs
}

// sumOfSizes returns the sizes of a chunk's digits, and 16-bit lanes that add up to their sum.
func sumOfSizes(digits []V) (sum V, sizes []V) {
	sizes = []V{Abs(B).Of(digits[0]), Abs(B).Of(digits[1])}
	return Uadalp(B).To(Uaddlp(B).Of(sizes[0]), sizes[1]), sizes
}

// tableFiller loads constants. Its result writes the entries for a vector of digits, and moves tables past them.
func tableFiller() func(tables R, digits V) {
	joiner := func(by contract.Join) func(V) V {
		first, second := Constant(by[0]), Constant(by[1])
		return func(v V) V { return Add(B).Of(Tbl.Of(v, first), Tbl.Of(v, second)) }
	}
	zero, joinDigits := Bytes(0), joiner(contract.JoinDigits)
	firstGroup, secondGroup := joiner(contract.JoinPairs(0)), joiner(contract.JoinPairs(1))
	return func(tables R, digits V) {
		positive := Smax(B).Of(digits, zero)
		for _, entries := range Interleave(B, []V{Sub(B).Of(positive, digits), positive}) {
			pairs := joinDigits(entries)
			Store(tables, 0, firstGroup(pairs), secondGroup(pairs))
			Do("ADD", 2*VectorBytes, tables)
		}
	}
}

// lookup sums a chunk in bytes and the chunks in 16 bits. A tile's sums and a chunk's table stay in registers.
func lookup() {
	const vectors = contract.TileNeurons / VectorBytes
	fields, tile, tileBytes, shift := Base("fields"), Param("tiles"), Param("tileBytes"), Param("shift")
	norm, twice := Get("LSLW", shift, Param("norm")), Get("LSLW", shift, Get("MOVD", 2))

	CountDown("tile", Len("fields"), contract.TileNeurons, func() {
		tables, chunks, sums := Param("tables"), Param("chunks"), Zeros(2*vectors)

		Label("chunk")
		chunk, table := Get("ADD", Shifted(lowestBit(chunks), 10), tile), Load(tables, 0, 8)
		for v := range vectors {
			entries := Load(chunk, 8*v*VectorBytes, 8)
			for group, signs := range entries {
				entries[group] = Tbl.Of(table[group], signs)
			}
			total := Add(B).Reduce(entries...)
			for half, sum := range sums[2*v:][:2] {
				Uaddw(B, half).To(sum, sum, total)
			}
		}
		Do("ADD", contract.TableBytes, tables)
		Do("AND", Get("SUB", 1, chunks), chunks)
		Branch("CBNZ", "chunk", chunks)

		offset, scale := Broadcast(S, norm), Broadcast(S, twice)
		for i, sum := range sums {
			eight := Load(fields, 2*i*VectorBytes, 2)
			for half, v := range eight {
				Mla(S).To(Sub(S).To(v, v, offset), Ushll(H, half, 0).Of(sum), scale)
			}
			Store(fields, 2*i*VectorBytes, eight...)
		}
		Do("ADD", 4*contract.TileNeurons, fields)
		Do("ADD", tileBytes, tile)
	})
}
