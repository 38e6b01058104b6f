package main

import . "github.com/hopsweep/hopsweep/scripts/kernelgen/arm64"

// overlaps counts differing bits for four rows at a time. Pairwise sums leave each row in one lane.
func overlaps() {
	const stripBytes = 4 * VectorBytes
	out, next, stateBytes, n := Base("out"), Base("rows"), Get("LSL", 3, Len("state")), Broadcast(S, Param("n"))

	CountDown("fourRows", Len("out"), 4, func() {
		var rows [4]R
		for r := range rows {
			rows[r] = Get("MOVD", next)
			Do("ADD", stateBytes, next)
		}
		state, distances := Base("state"), Bytes(0)
		CountDown("strip", Get("MOVD", stateBytes), stripBytes, func() {
			strip := Load(state, 0, 4)
			Do("ADD", stripBytes, state)
			var counts []V
			for _, row := range rows {
				vs := Load(row, 0, 4)
				Do("ADD", stripBytes, row)
				for i, v := range vs {
					vs[i] = Cnt.Of(Eor.Of(v, strip[i]))
				}
				counts = append(counts, Add(B).Reduce(vs...))
			}
			Uadalp(H).To(distances, Uaddlp(B).Of(Addp(B).Reduce(counts...)))
		})
		Do("FMOVQ.P", Sub(S).Of(n, Add(S).Of(distances, distances)), At(out, VectorBytes))
	})
}

// addColumns counts in bytes, a band at a time, the flips away from each pattern.
// Byte j of the count for a bit is that of pattern 8j+bit.
func addColumns() {
	d, columns, patterns, count := Base("d"), Base("columns"), Len("d"), Len("flips")
	columnBytes, allTowards := Get("LSR", 3, patterns), Broadcast(H, Get("LSL", 1, count))
	var bits [8]V
	for bit := range bits {
		bits[bit] = Bytes(1 << bit)
	}

	CountDown("band", patterns, 128, func() {
		flips, counts := Base("flips"), Zeros(8)
		CountDown("flip", Get("MOVD", count), 1, func() {
			flip := Get("MOVWU.P", At(flips, 4))
			away := Eor.Of(GetV("FMOVQ", At(rowOf(flip, columns, columnBytes), 0)), Broadcast(B, firingMask(flip)))
			for bit, count := range counts {
				Sub(B).To(count, count, Cmtst(B).Of(away, bits[bit]))
			}
		})
		for _, count := range Interleave(B, counts) {
			sums := Load(d, 0, 4)
			for half := range 2 {
				change := Sub(H).Of(allTowards, Ushll(B, half, 2).Of(count))
				for i, sum := range sums[2*half:][:2] {
					Saddw(H, i).To(sum, sum, change)
				}
			}
			Store(d, 0, sums...)
			Do("ADD", 4*VectorBytes, d)
		}
		Do("ADD", VectorBytes, columns)
	})
}

// rowOf returns the address of the row of a flip's neuron.
func rowOf(flip, rows, rowBytes R) R { return Get("MADD", Get("LSR", 1, flip), rows, rowBytes) }

// firingMask returns all ones for a flip to +1, and zero for a flip to -1.
func firingMask(flip R) R { return Get("SBFX", 0, flip, 1) }
