package dense

import (
	"context"
	"unsafe"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
)

const (
	blockDepth = 256  // terms added to a tile in one call
	blockBytes = 1024 // across the block of the right factor that is packed, to stay in the L2 cache

	// EngineBytes is the memory of an Engine.
	EngineBytes = blockDepth * blockBytes
)

// Terms returns the cost of that many multiply-adds, in the crew's unit.
func Terms[T Float](count float64) float64 { return count * 128 / float64(fit[T](tileBytes)) }

// An Engine does the arithmetic. It runs one product at a time.
type Engine[T Float] struct {
	vectors bool
	threads *crew.Crew
	packed  []T
}

// NewEngine returns an engine that uses assembly unless k is the portable kernel. Threads may be nil.
func NewEngine[T Float](k *kernel.Kernel, threads *crew.Crew) *Engine[T] {
	return &Engine[T]{hasVectors && !k.Portable(), threads, make([]T, fit[T](EngineBytes))}
}

// Vectors reports whether the engine uses assembly.
func (e *Engine[T]) Vectors() bool { return e.vectors }

// Scale multiplies x by a number.
func Scale[T Float](x []T, by T) {
	for i := range x {
		x[i] *= by
	}
}

// AddScaled adds scale·x to y.
func (e *Engine[T]) AddScaled(y []T, scale T, x []T) {
	x = x[:len(y)]
	if !e.vectors {
		addScaledGo(y, scale, x)
		return
	}
	run := fit[T](runBytes)
	head := len(y) - len(y)%run
	if head > 0 {
		addScaledVector(y[:head], scale, x[:head])
	}
	if head < len(y) {
		xs, ys := padded(x[head:]), padded(y[head:])
		addScaledVector(ys[:run], scale, xs[:run])
		copy(y[head:], ys[:])
	}
}

func padded[T Float](tail []T) (run lanes[T]) {
	copy(run[:], tail)
	return run
}

// Dot returns the inner product of x and y.
func (e *Engine[T]) Dot(x, y []T) T {
	y = y[:len(x)]
	var sums lanes[T]
	run := fit[T](runBytes)
	head := len(x) - len(x)%run
	e.dot(&sums, x[:head], y[:head])
	if head < len(x) {
		xs, ys := padded(x[head:]), padded(y[head:])
		e.dot(&sums, xs[:run], ys[:run])
	}
	var total T
	for i := 0; i < run; i += 4 {
		total += (sums[i] + sums[i+1]) + (sums[i+2] + sums[i+3])
	}
	return total
}

func (e *Engine[T]) dot(sums *lanes[T], x, y []T) {
	if e.vectors && len(x) > 0 {
		dotVector(sums, x, y)
	} else {
		dotGo(sums, x, y)
	}
}

// AddProduct adds ab to c, which must share no entry with them. Each entry takes its
// terms in order. If ctx ends, it returns soon and leaves c unfinished.
func (e *Engine[T]) AddProduct(ctx context.Context, c, a, b Matrix[T]) {
	e.multiply(ctx, c, a, b, false)
}

// SubtractProduct is AddProduct of a and -b.
func (e *Engine[T]) SubtractProduct(ctx context.Context, c, a, b Matrix[T]) {
	e.multiply(ctx, c, a, b, true)
}

func (e *Engine[T]) multiply(ctx context.Context, c, a, b Matrix[T], negate bool) {
	if c.Rows != a.Rows || c.Cols != b.Cols || a.Cols != b.Rows || c.across != 1 {
		panic("dense: the shapes of a product do not match")
	}
	for j := 0; j < c.Cols; j += fit[T](blockBytes) {
		cols := min(fit[T](blockBytes), c.Cols-j)
		for k := 0; k < a.Cols && ctx.Err() == nil; k += blockDepth {
			depth := min(blockDepth, a.Cols-k)
			e.pack(b.Part(k, j, depth, cols), negate)
			e.addBlock(ctx, c.Part(0, j, c.Rows, cols), a.Part(0, k, a.Rows, depth))
		}
	}
}

// Product sets c to ab, as AddProduct would from zero.
func (e *Engine[T]) Product(ctx context.Context, c, a, b Matrix[T]) {
	c.Clear()
	e.AddProduct(ctx, c, a, b)
}

// AddSymmetric is AddProduct for a symmetric c and ab, at about half the cost.
// It computes the lower triangle and mirrors it.
func (e *Engine[T]) AddSymmetric(ctx context.Context, c, a, b Matrix[T]) {
	const strip = 128
	for j := 0; j < c.Cols && ctx.Err() == nil; j += strip {
		rows, cols := c.Rows-j, min(strip, c.Cols-j)
		e.AddProduct(ctx, c.Part(j, j, rows, cols), a.Band(j, rows), b.Part(0, j, b.Rows, cols))
		c.Part(j, j, cols, cols).Mirror()
		c.Part(j, j+cols, cols, rows-cols).Copy(c.Part(j+cols, j, rows-cols, cols).T())
	}
}

// panel returns the packed columns for the tiles at column j.
func (e *Engine[T]) panel(j, depth int) []T { return e.packed[j*depth:][:depth*fit[T](tileBytes)] }

// pack cuts a block into panels as wide as a tile, and pads the last with zeros.
func (e *Engine[T]) pack(b Matrix[T], negate bool) {
	width, whole := fit[T](tileBytes), 0
	if b.across == 1 { // a row at a time, for the prefetcher
		whole = b.Cols - b.Cols%width
		for k := range b.Rows {
			row, to := b.data[k*b.down:][:whole], e.packed[k*width:]
			for j := 0; j < whole; j += width {
				*(*[tileBytes]byte)(unsafe.Pointer(&to[j*b.Rows])) = *(*[tileBytes]byte)(unsafe.Pointer(&row[j]))
			}
		}
	}
	for j := whole; j < b.Cols; j += width {
		panel, cols := Of(e.panel(j, b.Rows), b.Rows, width), min(width, b.Cols-j)
		if cols < width {
			clear(panel.data)
		}
		panel.Part(0, 0, b.Rows, cols).Copy(b.Part(0, j, b.Rows, cols))
	}
	if negate {
		Scale(e.packed[:b.Rows*kernel.Pad(b.Cols, width)], -1)
	}
}

// addBlock adds the product of a and the packed block to c.
func (e *Engine[T]) addBlock(ctx context.Context, c, a Matrix[T]) {
	bands := (c.Rows + tileRows - 1) / tileRows
	terms := int64(Terms[T](float64(tileRows * a.Cols * c.Cols)))
	if crew.Hands(e.threads.Size(), int64(bands)*terms) == 1 { // spares the closure
		e.addBands(ctx, c, a, 0, bands)
		return
	}
	e.threads.Split(bands, terms, func(_, first, end int) { e.addBands(ctx, c, a, first, end) })
}

func (e *Engine[T]) addBands(ctx context.Context, c, a Matrix[T], first, end int) {
	for i := first * tileRows; i < end*tileRows && ctx.Err() == nil; i += tileRows {
		rows := min(tileRows, c.Rows-i)
		left := a.Band(i, rows)
		if rows < tileRows {
			var room [tileRows * blockDepth]T
			Of(room[:], rows, a.Cols).Copy(left)
			left = Of(room[:], tileRows, a.Cols)
		}
		e.addBand(c.Band(i, rows), &left)
	}
}

// addBand does one row of tiles. A tile at an edge goes through a whole one.
func (e *Engine[T]) addBand(c Matrix[T], a *Matrix[T]) {
	width := fit[T](tileBytes)
	for j := 0; j < c.Cols; j += width {
		if c.Rows == tileRows && j+width <= c.Cols {
			e.tile(&Matrix[T]{data: c.data[j:], down: c.down}, a, e.panel(j, a.Cols))
			continue
		}
		var room [tileRows * tileBytes / 4]T
		edge, whole := c.Part(0, j, c.Rows, min(width, c.Cols-j)), Of(room[:], tileRows, width)
		whole.Part(0, 0, edge.Rows, edge.Cols).Copy(edge)
		e.tile(&whole, a, e.panel(j, a.Cols))
		edge.Copy(whole)
	}
}

func (e *Engine[T]) tile(c, a *Matrix[T], b []T) {
	if e.vectors {
		tileVector(c, a, b)
	} else {
		tileGo(c, a, b)
	}
}
