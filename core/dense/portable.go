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
		sums := c.data[i*c.down:][:width]
		for k := range len(b) / width {
			addScaledGo(sums, a.At(i, k), b[k*width:])
		}
	}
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
