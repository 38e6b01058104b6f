//go:build !amd64 && !arm64

package learn

import "math"

func (limits) advanceVector(_, _, _, _ []float32) (done int, least, residual float32) {
	return 0, math.MaxFloat32, 0
}
