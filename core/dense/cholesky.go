package dense

import (
	"context"
	"math"
)

// Cholesky overwrites the upper triangle of a symmetric A with U, where UᵀU = A.
// It reports whether it got through: whether A is positive definite, up to rounding.
func (e *Engine[T]) Cholesky(ctx context.Context, a Matrix[T]) bool {
	const block = 48
	// Invert passes [A I], whose row j stays zero beyond the one of I.
	beside := a.Cols - a.Rows
	for first := 0; first < a.Rows; first += block {
		end := min(first+block, a.Rows)
		cols := a.Rows + min(end, beside) - first
		rows := a.Part(first, first, end-first, cols)
		e.SubtractProduct(ctx, rows, a.Part(0, first, first, rows.Rows).T(), a.Part(0, first, first, cols))
		for j := range rows.Rows {
			row := rows.Row(j)[j:]
			for k := range j {
				e.AddScaled(row, -rows.At(k, j), rows.Row(k)[j:])
			}
			if positive := row[0] > 0; !positive || ctx.Err() != nil { // a NaN is not
				return false
			}
			Scale(row, T(1/math.Sqrt(float64(row[0]))))
		}
	}
	return true
}

// Invert overwrites a positive definite A with its inverse. A is the left half
// of wide, whose right half is room to work. It reports what Cholesky does.
func (e *Engine[T]) Invert(ctx context.Context, wide Matrix[T]) bool {
	size := wide.Rows
	left, right := wide.Part(0, 0, size, size), wide.Part(0, size, size, size)
	right.Clear()
	for i := range size {
		right.Row(i)[i] = 1
	}
	if !e.Cholesky(ctx, wide) { // turns I into U⁻ᵀ
		return false
	}
	left.Clear()
	for k := 0; k < size; k += blockDepth { // leaves out the zeros above the diagonal
		end := min(k+blockDepth, size)
		rows := right.Part(k, 0, end-k, end)
		e.AddSymmetric(ctx, left.Part(0, 0, end, end), rows.T(), rows)
	}
	return true
}
