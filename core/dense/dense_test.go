package dense

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
)

func randomMatrix[T Float](rng *rand.Rand, rows, cols int) Matrix[T] {
	m := New[T](rows, cols)
	for i := range m.data { // the padding too, where it serves as a sentinel
		m.data[i] = T(rng.NormFloat64())
	}
	return m
}

func clone[T Float](m Matrix[T]) Matrix[T] {
	m.data = slices.Clone(m.data)
	return m
}

func TestFMARoundsOnce(t *testing.T) {
	rng, misleading := rand.New(rand.NewPCG(1, 1)), 0
	exact := func(x float32) *big.Float { return big.NewFloat(float64(x)).SetPrec(1000) }
	for trial := range 50_000 {
		// The product is a hair from half of z's last place. Every other z is subnormal.
		z, hair := math.Float32frombits(rng.Uint32N(1<<23)|uint32(trial%2)*127<<23), float32(rng.IntN(300))*0x1p-23
		half := float32(math.Ldexp(1, []int{-75, -12}[trial%2]))
		x, y := half*(1+hair), half*(1-hair)*float32(1-2*rng.IntN(2))
		sum := exact(x)
		want, _ := sum.Add(sum.Mul(sum, exact(y)), exact(z)).Float32()
		got := []float32{z}
		if addScaledGo(got, x, []float32{y}); got[0] != want || fma(x, y, z) != want {
			t.Fatalf("%x·%x+%x is %x, want %x", x, y, z, got[0], want)
		}
		sums := [8]float32{z}
		if sure := addTerms(&sums, []float32{x}, 1, []float32{y, 7: 0}); sure && sums[0] != want || !sure && sums[0] != z {
			t.Fatalf("%x·%x+%x in registers is %x and sure is %v, want %x", x, y, z, sums[0], sure, want)
		}
		if float32(math.FMA(float64(x), float64(y), float64(z))) != want {
			misleading++
		}
	}
	if misleading < 1000 {
		t.Errorf("only %d cases round wrongly through float64", misleading)
	}
}

func TestAProductRoundsOnceAtAFalseTie(t *testing.T) {
	const (
		hair = 0x1p-23
		odd  = 1 + hair
	)
	// The second term is a hair less than half of odd's last place, which float64 cannot tell.
	a, b := Of([]float32{1, 0x1p-12 * (1 + hair)}, 1, 2), Of([]float32{3, odd, 0, 0x1p-12 * (1 - hair)}, 2, 2)
	for _, k := range kernel.Available() {
		c := New[float32](1, 2)
		if NewEngine[float32](k, nil).Product(t.Context(), c, a, b); !slices.Equal(c.Row(0), []float32{3, odd}) {
			t.Errorf("%s gives %x", k.Name(), c.Row(0))
		}
	}
}

func TestProducts(t *testing.T) {
	t.Run("float32", testProducts[float32])
	t.Run("float64", testProducts[float64])
}

func testProducts[T Float](t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for trial, size := range [][3]int{
		{0, 3, 3}, {3, 0, 3}, {3, 3, 0}, {1, 1, 1}, {6, 16, 1}, {5, 17, 257}, {13, 270, 33}, {12, 7, 520}, {7, 300, 300}, {200, 260, 260},
	} {
		rows, cols, depth := size[0], size[1], size[2]
		a, b := randomMatrix[T](rng, rows, depth), randomMatrix[T](rng, depth, cols)
		if trial%2 == 1 {
			a = randomMatrix[T](rng, depth, rows).T()
		}
		if trial%3 == 0 {
			b = randomMatrix[T](rng, cols, depth).T()
		}
		start := randomMatrix[T](rng, rows+7, cols+2)
		want := clone(start)
		for i := range rows {
			for j := range cols {
				for k := range depth {
					want.Row(i + 1)[j+1] = fma(a.At(i, k), -b.At(k, j), want.At(i+1, j+1))
				}
			}
		}
		for _, k := range kernel.Available() {
			for _, threads := range []*crew.Crew{nil, crew.New(3)} {
				got := clone(start)
				NewEngine[T](k, threads).SubtractProduct(t.Context(), got.Part(1, 1, rows, cols), a, b)
				if !slices.Equal(got.data, want.data) {
					t.Errorf("%v on %s with %d threads differs from the plain loop", size, k.Name(), threads.Size())
				}
			}
		}
	}
}

func TestVectors(t *testing.T) {
	t.Run("float32", testVectors[float32])
	t.Run("float64", testVectors[float64])
}

func testVectors[T Float](t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for _, k := range kernel.Available() {
		e, portable := NewEngine[T](k, nil), &Engine[T]{}
		for length := range 140 {
			m := randomMatrix[T](rng, 2, length)
			want, sum := clone(m), 0.0
			for i, x := range m.Row(0) {
				sum += float64(x) * float64(m.At(1, i))
				want.Row(1)[i] = fma(0.3, x, m.At(1, i))
			}
			if got := e.Dot(m.Row(0), m.Row(1)); got != portable.Dot(m.Row(0), m.Row(1)) || math.Abs(float64(got)-sum) > 1e-4 {
				t.Errorf("%s: a dot product of length %d is %v, want %v in the portable bits", k.Name(), length, got, sum)
			}
			if e.AddScaled(m.Row(1), 0.3, m.Row(0)); !slices.Equal(m.data, want.data) {
				t.Errorf("%s: AddScaled of length %d differs from the plain loop", k.Name(), length)
			}
		}
	}
}

func TestInvert(t *testing.T) {
	rng, e := rand.New(rand.NewPCG(4, 4)), NewEngine[float64](kernel.Best(), nil)
	for _, size := range []int{1, 2, 48, 49, 300} {
		x, a, wide := randomMatrix[float64](rng, size, size+9), New[float64](size, size), randomMatrix[float64](rng, size, 2*size)
		e.AddSymmetric(t.Context(), a, x, x.T())
		wide.Part(0, 0, size, size).Copy(a)
		if !e.Invert(t.Context(), wide) {
			t.Fatalf("size %d: no inverse", size)
		}
		product := New[float64](size, size)
		e.Product(t.Context(), product, a, wide.Part(0, 0, size, size))
		for i := range size {
			product.Row(i)[i]--
			if wrong := e.Dot(product.Row(i), product.Row(i)); !(wrong < 1e-20) {
				t.Fatalf("size %d: row %d of the identity is off by %v", size, i, math.Sqrt(wrong))
			}
		}
		// The last pivot is the reciprocal of the inverse's last entry.
		a.Row(size - 1)[size-1] -= 1.001 / wide.At(size-1, size-1)
		if e.Cholesky(t.Context(), a) {
			t.Errorf("size %d: Cholesky accepts a negative eigenvalue", size)
		}
	}
}

func BenchmarkProduct(b *testing.B) {
	for _, k := range kernel.Available() {
		b.Run(k.Name()+"/float32", func(b *testing.B) { benchmarkProduct[float32](b, k) })
		b.Run(k.Name()+"/float64", func(b *testing.B) { benchmarkProduct[float64](b, k) })
	}
}

func benchmarkProduct[T Float](b *testing.B, k *kernel.Kernel) {
	const n, m = 1024, 512
	rng, e := rand.New(rand.NewPCG(5, 5)), NewEngine[T](k, nil)
	c, x, y := New[T](n, m), randomMatrix[T](rng, n, m), randomMatrix[T](rng, m, m)
	for b.Loop() {
		e.Product(b.Context(), c, x, y)
	}
	b.ReportMetric(n*m*m*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "terms/ns")
}
