// Package dense multiplies matrices of floats, with the same bits on every CPU,
// kernel and number of threads.
//
// Every sum has one order, and takes each term by a fused multiply-add. Vectors
// and threads only ever work on different sums.
package dense

import "unsafe"

// A Float is an entry of a matrix.
type Float interface{ float32 | float64 }

const lineBytes = 64 // of the cache

// fit returns how many entries fill that many bytes.
func fit[T Float](bytes int) int { return bytes / int(unsafe.Sizeof(T(0))) }

// A Matrix is a view of some entries. Copies of it share them.
type Matrix[T Float] struct {
	Rows, Cols   int
	data         []T
	down, across int // strides
}

// stride is an odd number of cache lines, so that a column spreads over the whole cache.
func stride[T Float](cols int) int {
	line := fit[T](lineBytes)
	return ((cols+line-1)/line | 1) * line
}

// New returns a matrix of zeros.
func New[T Float](rows, cols int) Matrix[T] {
	return Matrix[T]{rows, cols, make([]T, rows*stride[T](cols)), stride[T](cols), 1}
}

// Bytes returns the memory of a New matrix.
func Bytes[T Float](rows, cols int) int64 {
	return int64(rows) * int64(stride[T](cols)) * int64(unsafe.Sizeof(T(0)))
}

// Of views data as a matrix, row after row.
func Of[T Float](data []T, rows, cols int) Matrix[T] {
	return Matrix[T]{rows, cols, data[:rows*cols], cols, 1}
}

// At returns the entry in row i and column j.
func (m Matrix[T]) At(i, j int) T { return m.data[i*m.down+j*m.across] }

// Row returns a row, which the caller may change. A transposed view has none.
func (m Matrix[T]) Row(i int) []T {
	if m.across != 1 {
		panic("dense: a row of a transposed view")
	}
	return m.data[i*m.down:][:m.Cols]
}

// T returns the transposed view.
func (m Matrix[T]) T() Matrix[T] { return Matrix[T]{m.Cols, m.Rows, m.data, m.across, m.down} }

// Part views that many rows and columns from row i and column j on.
func (m Matrix[T]) Part(i, j, rows, cols int) Matrix[T] {
	if min(i, j, rows, cols) < 0 || i+rows > m.Rows || j+cols > m.Cols {
		panic("dense: a part outside its matrix")
	}
	return Matrix[T]{rows, cols, m.data[min(i*m.down+j*m.across, len(m.data)):], m.down, m.across}
}

// Band views that many whole rows from row i on.
func (m Matrix[T]) Band(i, rows int) Matrix[T] { return m.Part(i, 0, rows, m.Cols) }

// Clear sets every entry to zero.
func (m Matrix[T]) Clear() {
	for i := range m.Rows {
		clear(m.Row(i))
	}
}

// Copy sets the entries to those in the corner of another matrix.
func (m Matrix[T]) Copy(from Matrix[T]) {
	if m.across != 1 || from.Rows < m.Rows || from.Cols < m.Cols {
		panic("dense: the shapes of a copy do not match")
	}
	if from.across == 1 {
		for i := range m.Rows {
			copy(m.data[i*m.down:][:m.Cols], from.data[i*from.down:][:m.Cols])
		}
		return
	}
	const strip = 16 // rows at a time: a cache line of each row that they come from
	for first := 0; first < m.Rows; first += strip {
		rows := min(strip, m.Rows-first)
		doneRows, doneCols := transposeVector(m.Band(first, rows), from.Band(first, rows))
		for i := range rows {
			skip := 0
			if i < doneRows {
				skip = doneCols
			}
			row, at := m.data[(first+i)*m.down:][skip:m.Cols], (first+i)*from.down+skip*from.across
			for k := range row {
				row[k] = from.data[at]
				at += from.across
			}
		}
	}
}

// Mirror copies the lower triangle of a square matrix to the upper one.
func (m Matrix[T]) Mirror() {
	if m.Rows < 32 {
		for i := range m.Rows {
			for j := range i {
				m.data[j*m.down+i*m.across] = m.data[i*m.down+j*m.across]
			}
		}
		return
	}
	half := m.Rows / 32 * 16 // whole squares for the assembly
	rest := m.Rows - half
	m.Part(0, half, half, rest).Copy(m.Part(half, 0, rest, half).T())
	m.Part(0, 0, half, half).Mirror()
	m.Part(half, half, rest, rest).Mirror()
}
