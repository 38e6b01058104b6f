package kernel

import (
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// eachKernel runs a seeded random case many times on each kernel.
func eachKernel(t *testing.T, test func(t *testing.T, k *Kernel, r *rand.Rand)) {
	t.Helper()
	for _, k := range Available() {
		t.Run(k.Name(), func(t *testing.T) {
			for seed := range uint64(40) {
				test(t, k, rand.New(rand.NewPCG(seed, 0)))
			}
		})
	}
}

func randomWords(r *rand.Rand, count int) []uint64 {
	words := make([]uint64, count)
	style := r.IntN(6) // constant words push narrow sums to their limits
	for i := range words {
		switch style {
		case 0:
		case 1:
			words[i] = ^uint64(0)
		default:
			words[i] = r.Uint64()
		}
	}
	return words
}

func randomInts(r *rand.Rand, count int, limit int32) []int32 {
	values := make([]int32, count)
	for i := range values {
		values[i] = r.Int32N(2*limit+1) - limit
	}
	return values
}

func sign(words []uint64, bit int) int32 { return int32(words[bit/64]>>(bit%64)&1)*2 - 1 }

// same compares whole buffers, which are longer than a routine may write.
func same[T comparable](t *testing.T, got, want []T) {
	t.Helper()
	for i := range want {
		if got[i] != want[i] {
			t.Fatalf("element %d of %d is %v, want %v", i, len(want), got[i], want[i])
		}
	}
}

func TestTranspose(t *testing.T) {
	eachKernel(t, func(t *testing.T, k *Kernel, r *rand.Rand) {
		rowWords, columnWords := 8+r.IntN(9), 2+r.IntN(5)
		rows, got := randomWords(r, BandPatterns*rowWords), randomWords(r, (StripNeurons+1)*columnWords)
		want := slices.Clone(got)
		for i := range StripNeurons {
			clear(want[i*columnWords:][:2])
			for p := range BandPatterns {
				want[i*columnWords+p/64] |= rows[p*rowWords+i/64] >> (i % 64) & 1 << (p % 64)
			}
		}
		k.Transpose(got, columnWords, rows, rowWords)
		same(t, got, want)
	})
}

func TestOverlaps(t *testing.T) {
	eachKernel(t, func(t *testing.T, k *Kernel, r *rand.Rand) {
		words, count := 8*(1+r.IntN(40)), 4*(1+r.IntN(40))
		rows, state := randomWords(r, count*words), randomWords(r, words)
		got, want := make([]int32, count+4), make([]int32, count+4)
		for p := range count {
			for i := range 64 * words {
				want[p] += sign(rows[p*words:], i) * sign(state, i)
			}
		}
		k.Overlaps(got[:count], rows, state, 64*words)
		same(t, got, want)
	})
}

func TestAddColumns(t *testing.T) {
	eachKernel(t, func(t *testing.T, k *Kernel, r *rand.Rand) {
		words, up := 2*(1+r.IntN(4)), r.Uint64N(3)
		columns, got := randomWords(r, 50*words), randomInts(r, 64*words+16, 1e6)
		want, flips := slices.Clone(got), make([]Flip, r.IntN(600))
		for f := range flips {
			neuron, firing := r.IntN(50), (r.Uint64N(2)+up)/2
			flips[f] = NewFlip(uint32(neuron), firing)
			for p := range 64 * words {
				want[p] += 2 * (2*int32(firing) - 1) * sign(columns[neuron*words:], p)
			}
		}
		k.AddColumns(got[:64*words], columns, flips)
		same(t, got, want)
	})
}

// packed returns the tiles of some randomly chosen columns, and those columns.
func packed(k *Kernel, r *rand.Rand, columns []uint64, words, count int) (tiles []byte, chosen [][]uint64) {
	tiles = make([]byte, count*TileBytes(words))
	for tile := range count {
		var neurons [TileNeurons]uint32
		for i := range neurons {
			neurons[i] = r.Uint32N(uint32(len(columns) / words))
			chosen = append(chosen, columns[int(neurons[i])*words:][:words])
		}
		k.Pack(tiles[tile*TileBytes(words):], columns, words, &neurons)
	}
	return tiles, chosen
}

func TestPlanesAddUpToTheProduct(t *testing.T) {
	eachKernel(t, func(t *testing.T, k *Kernel, r *rand.Rand) {
		const limit = 1 << 24
		chunks, shift := 1+r.IntN(MaxPanelChunks), r.Int32N(2)
		var d []int32
		for range chunks {
			chunk := randomInts(r, ChunkPatterns, limit>>(1+r.IntN(25)))
			switch r.IntN(4) {
			case 0:
				chunk = slices.Repeat([]int32{[]int32{8, -8, 136, 0x888, chunk[0]}[r.IntN(5)]}, ChunkPatterns)
			case 1:
				clear(chunk)
				chunk[r.IntN(ChunkPatterns)] = []int32{126, 127, 128, 255, -127, -128, -129, 70000}[r.IntN(8)]
			}
			for _, value := range chunk {
				d = append(d, value<<shift)
			}
		}
		words := Pad(len(d), BandPatterns) / 64
		tiles, chosen := packed(k, r, randomWords(r, 300*words), words, 1+r.IntN(3))
		got := randomInts(r, len(chosen)+16, 1e6)
		want := slices.Clone(got)
		for i, column := range chosen {
			for p, value := range d {
				want[i] += sign(column, p) * value
			}
		}

		planes, _ := k.Tabulate(nil, make([]Table, chunks*MaxTables(limit)), d, shift)
		if defined, _ := portable.Tabulate(nil, make([]Table, chunks*MaxTables(limit)), d, shift); !reflect.DeepEqual(planes, defined) {
			t.Fatal("the planes differ from the portable kernel's")
		}
		for _, plane := range planes {
			k.Lookup(got[:len(chosen)], tiles, TileBytes(words), &plane)
		}
		same(t, got, want)
	})
}

func TestMaxTablesIsEnough(t *testing.T) {
	for limit := 1; limit <= 1<<24; limit += 1 + limit/50 {
		for _, value := range []int32{int32(limit), -int32(limit)} {
			planes, _ := portable.Tabulate(nil, make([]Table, 10), slices.Repeat([]int32{value}, ChunkPatterns), 0)
			if len(planes) > MaxTables(limit) {
				t.Fatalf("%d needs %d tables, and MaxTables is %d", value, len(planes), MaxTables(limit))
			}
		}
	}
}

func TestColumnPlane(t *testing.T) {
	eachKernel(t, func(t *testing.T, k *Kernel, r *rand.Rand) {
		m := 1 + r.IntN(1024)
		words, first := Pad(m, BandPatterns)/64, r.IntN(m)/ChunkPatterns*ChunkPatterns
		columns := randomWords(r, 200*words)
		for bit := range 64 * len(columns) {
			if bit%(64*words) >= m {
				columns[bit/64] &^= 1 << (bit % 64)
			}
		}
		tiles, chosen := packed(k, r, columns, words, 1)
		got, want := make([]int32, TileNeurons), make([]int32, TileNeurons)
		for i, column := range chosen {
			for p := first; p < m; p++ {
				want[i] += 2 * sign(column, p) * sign(columns, p)
			}
		}
		plane := ColumnPlane(make([]Table, MaxPanelChunks), columns, first, m)
		k.Lookup(got, tiles[first/ChunkPatterns*ChunkBytes:], TileBytes(words), &plane)
		same(t, got, want)
	})
}

func fires(field int32, state []uint64, i int, limits Limits) bool {
	if sign(state, i) > 0 {
		return field > limits.On
	}
	return field > limits.Off
}

func TestDecide(t *testing.T) {
	eachKernel(t, func(t *testing.T, k *Kernel, r *rand.Rand) {
		words, limits := 1+r.IntN(8), Limits{r.Int32N(7) - 3, r.Int32N(7) - 3}
		got, fields := randomWords(r, words+1), randomInts(r, 64*words, []int32{4, 1e9}[r.IntN(2)])
		want := slices.Clone(got)
		for i, field := range fields {
			if fires(field, got, i, limits) != (sign(got, i) > 0) {
				want[i/64] ^= 1 << (i % 64)
			}
		}
		k.Decide(fields, got[:words], limits)
		same(t, got, want)
	})
}

func TestCascade(t *testing.T) {
	eachKernel(t, func(t *testing.T, k *Kernel, r *rand.Rand) {
		end, size, limits := 1+r.IntN(300), []int32{3, 1e6}[r.IntN(2)], Limits{r.Int32N(7) - 3, r.Int32N(7) - 3}
		c := Couplings{Stride: Pad(end, 64) + r.IntN(9), Status: make([]Status, end)}
		rows, fields, got := randomInts(r, end*c.Stride, size), randomInts(r, Pad(end, 64), 4*size), randomWords(r, end/64+2)
		want, moved := slices.Clone(got), slices.Clone(fields)
		var wantFlips []Flip
		for i := range end {
			if fires(moved[i], want, i, limits) != (sign(want, i) > 0) {
				want[i/64] ^= 1 << (i % 64)
				wantFlips = append(wantFlips, NewFlip(uint32(i), want[i/64]>>(i%64)&1))
				for j := range moved {
					moved[j] += sign(want, i) * rows[i*c.Stride+j]
				}
			}
		}

		c.Rows = make([]int32, len(rows))
		fill := func(i int) {
			copy(c.Rows[i*c.Stride:][:c.Stride], rows[i*c.Stride:])
			c.Status[i].Store(RowReady)
		}
		for range end {
			fill(r.IntN(end))
		}
		stop, flips := k.Cascade(fields, got, limits, &c, make([]Flip, 0, end), 0, end)
		for ; stop < end; stop, flips = k.Cascade(fields, got, limits, &c, flips, stop, end) {
			if c.Status[stop].Load() == RowReady {
				t.Fatalf("it stopped at %d, which is ready", stop)
			}
			fill(stop)
		}
		if same(t, got, want); !slices.Equal(flips, wantFlips) {
			t.Fatalf("the flips are %v, want %v", flips, wantFlips)
		}
	})
}

func TestAddRows(t *testing.T) {
	eachKernel(t, func(t *testing.T, k *Kernel, r *rand.Rand) {
		n, stride := 1+r.IntN(50), 64+r.IntN(9)
		rows, got, flips := randomInts(r, n*stride, 1e6), randomInts(r, 80, 1e6), make([]Flip, r.IntN(99))
		want := slices.Clone(got)
		up := r.Uint64N(2)
		for f := range flips {
			neuron, firing := r.IntN(n), r.Uint64N(2)|up
			flips[f] = NewFlip(uint32(neuron), firing)
			for j := range 64 {
				want[j] += (2*int32(firing) - 1) * rows[neuron*stride+j]
			}
		}
		k.AddRows((*[64]int32)(got), rows, stride, n, flips, up == 1)
		same(t, got, want)
	})
}

// The assembler would encode registers past 15 as AVX-512, without a word.
func TestAVX2UsesSixteenRegisters(t *testing.T) {
	source, err := os.ReadFile("avx2_amd64.s")
	if err != nil {
		t.Skip("the source is not beside the test:", err)
	}
	if found := regexp.MustCompile(`\b([XY](1[6-9]|[23]\d)|[ZK]\d+)\b|Requires:.*AVX512`).Find(source); found != nil {
		t.Errorf("the AVX2 kernel has %s", found)
	}
}

func TestNamed(t *testing.T) {
	if k, err := Named("auto"); err != nil || k != Best() {
		t.Errorf("auto gives %v, %v", k, err)
	}
	if _, err := Named("mmx"); err == nil || !strings.Contains(err.Error(), Best().Name()) {
		t.Errorf("a missing kernel gives %v, want the names of those that run", err)
	}
}
