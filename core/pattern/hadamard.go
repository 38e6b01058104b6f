package pattern

import (
	"fmt"
	"math/bits"

	"github.com/hopsweep/hopsweep/core/walsh"
)

// Sylvester's Hadamard rows and Reed-Muller codewords are both truth tables of polynomials in the bits of a neuron's index.

var powersOfTwo = lengths{0, degrees(1, 24, 1), "2^r, for an r from 1 to 24"}

// indexBits[j] has bit i set if i has bit j set.
var indexBits = [6]uint64{
	0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000,
}

func checkHadamard(s Spec) error { return checkMembers(s, powersOfTwo, func(n int) int { return n }) }

func hadamardStructure(s Spec) structure {
	label := func(neuron int) walsh.Label { return walsh.Label(neuron) }
	return structure{roster{count: s.N, add: setHadamardRow}, label, func(keys []walsh.Label, members []uint64) {
		for p, member := range members {
			keys[p] = walsh.Label(member)
		}
	}}
}

// setHadamardRow gives neuron i of a member the parity of the bits that their numbers share.
func setHadamardRow(row Bits, member int) {
	var word uint64
	for j, mask := range indexBits {
		word ^= mask * uint64(member>>j&1)
	}
	for w := range row {
		row[w] = word ^ -uint64(bits.OnesCount(uint(w&(member/64)))&1)
	}
}

// reedMullerCode takes a message as the coefficients of the monomials of degree up to the order.
func reedMullerCode(n, order int) (code, error) {
	if err := powersOfTwo.check("reed-muller has no code", n); err != nil {
		return code{}, err
	}
	variables, dimension := degreeOf(n), 0
	if order > variables {
		return code{}, fmt.Errorf("reed-muller:%d does not exist at n = %d: the order can be at most %d", order, n, variables)
	}
	for degree, binomial := 0, 1; degree <= order; degree++ {
		dimension += binomial
		binomial = binomial * (variables - degree) / (degree + 1)
	}
	return code{dimension, 4 * int64(dimension), func() trialEncoder {
		monomials := make([]uint32, 0, dimension)
		for monomial := range uint32(n) {
			if bits.OnesCount32(monomial) <= order {
				monomials = append(monomials, monomial)
			}
		}
		add := func(row Bits, first int, part uint64) {
			for ; part != 0; part &= part - 1 {
				row.Flip(int(monomials[first+bits.TrailingZeros64(part)]))
			}
		}
		return encoder{add, evaluate, termsPerWord * int64(dimension+variables*n/64)}.everyTrial
	}}, nil
}

// evaluate turns a polynomial's coefficients into its truth table, a variable at a time (the Möbius transform).
func evaluate(row Bits) {
	for w := range row {
		for j, mask := range indexBits {
			row[w] ^= row[w] << (1 << j) & mask
		}
	}
	for half := 1; half < len(row); half *= 2 {
		for w := half; w < len(row); w = (w + 1) | half {
			row[w] ^= row[w-half]
		}
	}
}
