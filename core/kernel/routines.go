package kernel

// A Flip is a neuron that has changed, and the state that it changed to.
type Flip uint32

// NewFlip returns the flip of a neuron to +1 (firing is 1) or -1 (firing is 0).
func NewFlip(neuron uint32, firing uint64) Flip { return Flip(neuron<<1 | uint32(firing)) }

// Neuron returns the neuron that changed.
func (f Flip) Neuron() uint32 { return uint32(f >> 1) }

// Firing returns 1 if it changed to +1, and 0 if to -1.
func (f Flip) Firing() uint64 { return uint64(f & 1) }

// Undone returns the flip back.
func (f Flip) Undone() Flip { return f ^ 1 }

// Transpose turns one strip of one band of rows into columns. Both slices
// start at that corner, and their strides are in words.
func (k *Kernel) Transpose(columns []uint64, columnWords int, rows []uint64, rowWords int) {
	_ = columns[(StripNeurons-1)*columnWords+bandWords-1]
	_ = rows[(BandPatterns-1)*rowWords+stripWords-1]
	k.transpose(columns, columnWords, rows, rowWords)
}

// TileBytes returns the size of a tile whose columns have that many words.
func TileBytes(columnWords int) int { return columnWords / bandWords * bandChunks * ChunkBytes }

// Pack makes the tile of some neurons. Only the kernel that packed a tile can read it.
func (k *Kernel) Pack(tile []byte, columns []uint64, columnWords int, neurons *[TileNeurons]uint32) {
	var last uint32
	for _, neuron := range neurons {
		last = max(last, neuron)
	}
	_ = columns[(int(last)+1)*columnWords-1]
	_ = tile[TileBytes(columnWords)-1]
	k.pack(tile, columns, columnWords, neurons)
}

// Overlaps sets out[p] to the inner product of row p and a state of n neurons.
// The length of out must be a multiple of 4, and state must be whole strips.
func (k *Kernel) Overlaps(out []int32, rows, state []uint64, n int) {
	if len(out)%4 != 0 || len(state)%stripWords != 0 || len(state) == 0 {
		panic("kernel: Overlaps needs padded input")
	}
	for len(out) > 0 {
		count := min(len(out), BandPatterns) // a short call, since Go cannot preempt assembly
		k.overlaps(out[:count], rows[:count*len(state)], state, int32(n))
		out, rows = out[count:], rows[count*len(state):]
	}
}

// AddColumns moves the overlaps d, one for each bit of a column, by some flips.
func (k *Kernel) AddColumns(d []int32, columns []uint64, flips []Flip) {
	if len(d)%BandPatterns != 0 || len(d) == 0 {
		panic("kernel: AddColumns needs whole bands")
	}
	for len(flips) > 0 {
		some := flips[:min(len(flips), 255)] // they are counted in bytes
		var last Flip
		for _, flip := range some {
			last = max(last, flip)
		}
		_ = columns[(int(last.Neuron())+1)*(len(d)/64)-1]
		k.addColumns(d, columns, some)
		flips = flips[len(some):]
	}
}
