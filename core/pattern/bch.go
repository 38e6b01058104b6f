package pattern

import (
	"fmt"
	"math/bits"
	"slices"
	"sync"
)

// maxBCHDegree keeps the building of a generator polynomial, which is quadratic in n, to some milliseconds.
const maxBCHDegree = 16

var bchLengths = lengths{1, degrees(2, maxBCHDegree, 1), "2^r - 1, for an r from 2 to 16"}

func hammingCode(n int) (code, error) {
	if err := primitiveLengths.check("hamming has no code", n); err != nil {
		return code{}, err
	}
	return cyclicCode(n, n-degreeOf(n), 1), nil
}

func bchCode(n, corrects int) (code, error) {
	if err := bchLengths.check("bch has no code", n); err != nil {
		return code{}, err
	}
	if corrects > n/2 {
		return code{}, fmt.Errorf("bch:%d does not exist at n = %d: a code of that length corrects at most %d errors", corrects, n, n/2)
	}
	return cyclicCode(n, bchDimensions()[degreeOf(n)][corrects], corrects), nil
}

// bchDimensions is indexed by degree and by the errors corrected. It keeps Check cheap.
var bchDimensions = sync.OnceValue(func() (table [maxBCHDegree + 1][]int) {
	for degree := range table {
		n := 1<<degree - 1
		table[degree] = []int{n}
		for i, dimension := 1, n; i < n; i += 2 {
			dimension -= newRoots(n, i)
			table[degree] = append(table[degree], dimension)
		}
	}
	return table
})

// newRoots counts the conjugates of a^i, itself included, or returns 0 if a lower power is one of them.
func newRoots(n, i int) int {
	count := 1
	for j := 2 * i % n; j != i; j = 2 * j % n {
		if j < i {
			return 0
		}
		count++
	}
	return count
}

// cyclicCode multiplies a message by the least polynomial with the roots a to a^(2·corrects).
func cyclicCode(n, dimension, corrects int) code {
	return code{dimension, 256 + int64(n-dimension)/2, func() trialEncoder {
		generator := bchGenerator(n, dimension, corrects)
		add := func(row Bits, first int, part uint64) { addProduct(row[first/64:], generator, part) }
		weight := generator.Count()
		return encoder{add: add, terms: termsPerBit * int64(dimension) * int64(weight)}.everyTrial
	}}
}

func bchGenerator(n, dimension, corrects int) Bits {
	f := field(degreeOf(n))
	generator, factor := make(Bits, (n-dimension)/64+1), make(Bits, (n-dimension)/64+1)
	generator[0] = 1
	for i, root := 1, uint32(2); i < 2*corrects; i, root = i+2, f.times(f.times(root, 2), 2) {
		if count := newRoots(n, i); count > 0 {
			generator, factor = factor, generator
			clear(generator)
			addProduct(generator, factor, f.minimalPolynomial(root, count))
		}
	}
	return generator
}

// addProduct adds x times y, as polynomials, to a sum that has room for the product.
func addProduct(sum, x Bits, y uint64) {
	for w, word := range x {
		var low, high uint64
		sparse, dense := word, y
		if bits.OnesCount64(y) < bits.OnesCount64(word) {
			sparse, dense = y, word
		}
		for ; sparse != 0; sparse &= sparse - 1 {
			by := uint(bits.TrailingZeros64(sparse))
			low ^= dense << by
			high ^= dense >> (64 - by)
		}
		sum[w] ^= low
		if high != 0 {
			sum[w+1] ^= high
		}
	}
}

// A field is the degree r of GF(2^r). An element is a polynomial in a, which is 2.
type field int

func (f field) times(x, y uint32) (product uint32) {
	for ; y != 0; y >>= 1 {
		product ^= x * (y & 1)
		x = x<<1 ^ x>>(f-1)*(1<<f|primitive[f])
	}
	return product
}

// minimalPolynomial multiplies x + c over the conjugates c of a root. Bit j is the coefficient of x^j.
func (f field) minimalPolynomial(root uint32, conjugates int) (polynomial uint64) {
	terms := [len(primitive) + 1]uint32{1} // from the highest power down
	for degree := range conjugates {
		for j, term := range slices.Backward(terms[:degree+1]) {
			terms[j+1] ^= f.times(term, root)
		}
		root = f.times(root, root)
	}
	for _, term := range terms[:conjugates+1] {
		polynomial = polynomial<<1 | uint64(term)
	}
	return polynomial
}
