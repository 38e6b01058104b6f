//go:build amd64 || arm64

package dense

import "unsafe"

// These are the routines of portable.go, for whole runs. The Engine checks lengths.

func tileVector[T Float](c, a *Matrix[T], b []T) {
	depth := len(b) / fit[T](tileBytes)
	if fit[T](8) == 1 {
		tile64(as[float64](&c.data[0]), c.down, as[float64](&a.data[0]), a.down, a.across, as[float64](&b[0]), depth)
	} else {
		tile32(as[float32](&c.data[0]), c.down, as[float32](&a.data[0]), a.down, a.across, as[float32](&b[0]), depth)
	}
}

func addScaledVector[T Float](y []T, scale T, x []T) {
	runs := len(y) / fit[T](runBytes)
	if fit[T](8) == 1 {
		addScaled64(as[float64](&y[0]), as[float64](&scale), as[float64](&x[0]), runs)
	} else {
		addScaled32(as[float32](&y[0]), as[float32](&scale), as[float32](&x[0]), runs)
	}
}

func dotVector[T Float](sums *lanes[T], x, y []T) {
	runs := len(x) / fit[T](runBytes)
	if fit[T](8) == 1 {
		dot64(as[float64](&sums[0]), as[float64](&x[0]), as[float64](&y[0]), runs)
	} else {
		dot32(as[float32](&sums[0]), as[float32](&x[0]), as[float32](&y[0]), runs)
	}
}

// transposeVector copies the whole squares of a transposed view, and returns the corner that they fill.
// It does no arithmetic, so it serves every kernel.
func transposeVector[T Float](to, from Matrix[T]) (rows, cols int) {
	const side = 8
	if !hasVectors || fit[T](8) == 1 || from.down != 1 || to.Rows < side {
		return 0, 0
	}
	for ; cols+side <= to.Cols; cols += side {
		transpose32(as[float32](&to.data[cols]), to.down, as[float32](&from.data[cols*from.across]), from.across, to.Rows/side)
	}
	return to.Rows / side * side, cols
}

// as names the type that T is known to be.
func as[Known, T Float](p *T) *Known { return (*Known)(unsafe.Pointer(p)) }
