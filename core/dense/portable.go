package dense

import "math"

const (
	tileRows  = 6   // a tile of sums fills the registers
	tileBytes = 64  // across a tile
	runBytes  = 128 // the unit of a vector, and the lanes of a dot product
)

// lanes has room for a run of either float.
type lanes[T Float] [runBytes / 4]T

// tileGo adds ab to the tile at the corner of c. The rows of b are as long as a tile's.
func tileGo[T Float](c, a *Matrix[T], b []T) {
	width := fit[T](tileBytes)
	for i := range tileRows {
		for j := 0; j < width; j += 8 {
			sums := (*[8]T)(c.data[i*c.down+j:])
			if addTerms(sums, a.data[i*a.down:], a.across, b[j:]) {
				continue
			}
			for k := range len(b) / width {
				addScaledGo(sums[:], a.At(i, k), b[k*width+j:])
			}
		}
	}
}

// addTerms adds a row of a times eight columns of b to sums that stay in registers.
// If rounding through float64 may have misled it, it changes nothing and returns false.
func addTerms[T Float](sums *[8]T, a []T, across int, b []T) bool {
	sure := true
	add := func(z, x float64, y T) float64 {
		if fit[T](8) == 1 {
			return math.FMA(x, float64(y), z)
		}
		product := x * float64(y) // which is exact
		sum := product + z
		// Only a sum that was rounded to a tie can mislead; see roundsOnce. Products of real numbers
		// nearly always fail the first test, and those with signs the second, so both are predicted well.
		if bits := math.Float64bits(sum); uint16(bits) == 0 && (sum-product != z || sum-z != product) && bits<<36 == 0 {
			sure = false
		}
		return float64(T(sum))
	}
	s0, s1, s2, s3 := float64(sums[0]), float64(sums[1]), float64(sums[2]), float64(sums[3])
	s4, s5, s6, s7 := float64(sums[4]), float64(sums[5]), float64(sums[6]), float64(sums[7])
	for i, k := 0, 0; k < len(b); i, k = i+across, k+fit[T](tileBytes) {
		x, y := float64(a[i]), (*[8]T)(b[k:k+8])
		s0, s1, s2, s3 = add(s0, x, y[0]), add(s1, x, y[1]), add(s2, x, y[2]), add(s3, x, y[3])
		s4, s5, s6, s7 = add(s4, x, y[4]), add(s5, x, y[5]), add(s6, x, y[6]), add(s7, x, y[7])
	}
	if sure {
		*sums = [8]T{T(s0), T(s1), T(s2), T(s3), T(s4), T(s5), T(s6), T(s7)}
	}
	return sure
}

// addScaledGo adds scale·x to y.
func addScaledGo[T Float](y []T, scale T, x []T) {
	for i, v := range x[:len(y)] {
		// This is fma, with its usual case inlined.
		if sum := math.FMA(float64(scale), float64(v), float64(y[i])); roundsOnce[T](sum) {
			y[i] = T(sum)
		} else {
			y[i] = fma(scale, v, y[i])
		}
	}
}

// dotGo adds each x·y to the sum for its place in a run.
func dotGo[T Float](sums *lanes[T], x, y []T) {
	run := fit[T](runBytes)
	for i := range x {
		sums[i%run] = fma(x[i], y[i], sums[i%run])
	}
}

// roundsOnce reports whether T(sum) is surely the rounding of the exact value
// that sum was rounded from. Only a float64 halfway between two float32s can
// mislead, and all of those, subnormal ones too, end in 28 zeros.
func roundsOnce[T Float](sum float64) bool {
	return fit[T](8) == 1 || math.Float64bits(sum)<<36 != 0 || float64(T(sum)) == sum
}

// fma returns x·y+z, rounded once.
func fma[T Float](x, y, z T) T {
	sum := math.FMA(float64(x), float64(y), float64(z))
	if roundsOnce[T](sum) {
		return T(sum)
	}
	// The product of two float32s is exact, and Knuth's two-sum gives what the
	// addition lost. A step that way breaks the false tie.
	product := float64(float64(x) * float64(y))
	part := sum - product
	if lost := (product - (sum - part)) + (float64(z) - part); lost != 0 {
		sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return T(sum)
}
