package pattern

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/hopsweep/hopsweep/core/random"
)

// The codes here are given by the rows of a generator matrix, which are drawn or come from a file.

func randomCode(n, dimension int) (code, error) {
	if dimension > n {
		return code{}, fmt.Errorf("random:%d does not exist at n = %d: the dimension can be at most n", dimension, n)
	}
	return code{dimension, basisBytes(n, dimension), func() trialEncoder {
		return func(stream random.Stream) encoder {
			return basisEncoder(n, randomBasis(n, dimension, trialSource(stream)))
		}
	}}, nil
}

// randomBasis spans a uniformly drawn subspace. Elimination would leave a fair row with zeros at the
// pivots of those above it and fair bits elsewhere, so each row is drawn in that form at once.
func randomBasis(n, dimension int, source random.Source) []Bits {
	length := (n + 63) / 64
	basis, words, free := make([]Bits, 0, dimension), make(Bits, dimension*length), make(Bits, length)
	free.negate(n)
	for row := range slices.Chunk(words, length) {
		for row.pivot() < 0 {
			for w := range row {
				row[w] = source.UpTo(math.MaxUint64) & free[w]
			}
		}
		free.Flip(row.pivot())
		basis = append(basis, row)
	}
	return basis
}

func fileCode(n int, file *File) (code, error) {
	switch {
	case file == nil:
		return code{}, errors.New("the code file needs a generator matrix: give --code the name of a file with a row of 0s and 1s for each generator")
	case n != file.N:
		return code{}, fmt.Errorf("n is %d, but the generator matrix in %s has n = %d", n, file.Name, file.N)
	}
	basis := file.basis()
	return code{len(basis), basisBytes(n, len(basis)), func() trialEncoder { return basisEncoder(n, basis).everyTrial }}, nil
}

// basis returns independent rows that span the file's, modulo 2. Only the first call works them out.
func (f *File) basis() []Bits {
	f.reduce.Do(func() {
		var pivots []int
		row := make(Bits, (f.N+63)/64)
		for p := 0; p < f.M && len(f.rows) < f.N; p++ {
			copy(row, f.Row(p))
			for i, pivot := range pivots {
				if row.Bit(pivot) == 1 {
					row.add(f.rows[i])
				}
			}
			if pivot := row.pivot(); pivot >= 0 {
				f.rows, pivots = append(f.rows, slices.Clone(row)), append(pivots, pivot)
			}
		}
	})
	return f.rows
}

func basisBytes(n, dimension int) int64 { return int64(dimension+1) * (64 + int64(n)/8) }

func basisEncoder(n int, basis []Bits) encoder {
	add := func(row Bits, first int, part uint64) {
		for ; part != 0; part &= part - 1 {
			row.add(basis[first+bits.TrailingZeros64(part)])
		}
	}
	return encoder{add: add, terms: termsPerWord * int64(len(basis)) * int64(1+n/128)}
}
