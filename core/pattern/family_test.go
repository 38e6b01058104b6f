package pattern

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/random"
)

func TestMSequencesAreTracesOfFullPeriod(t *testing.T) {
	for degree := 2; degree <= 24; degree++ {
		state, period := uint32(1), 0 // only a primitive polynomial takes n steps to return
		for ; period == 0 || state != 1; period++ {
			state = state>>1 | uint32(bits.OnesCount32(state&primitive[degree])&1)<<(degree-1)
		}
		if period != 1<<degree-1 {
			t.Errorf("degree %d has period %d", degree, period)
		}
		if degree <= 16 {
			u := mSequence(period)
			for i, want := range traces(degree) {
				if u.terms.Bit(i) != want {
					t.Fatalf("degree %d: term %d is not the trace", degree, i)
				}
			}
		}
	}
}

func TestGPSFirstChips(t *testing.T) {
	set := draw(Spec{Family: "gps", N: 1023, M: 32}, 7)
	for p, want := range []uint64{
		0o1440, 0o1620, 0o1710, 0o1744, 0o1133, 0o1455, 0o1131, 0o1454, 0o1626, 0o1504,
		0o1642, 0o1750, 0o1764, 0o1772, 0o1775, 0o1776, 0o1156, 0o1467, 0o1633,
	} {
		if got := bits.Reverse64(^set.Row(p)[0]) >> 54; got != want {
			t.Errorf("PRN %d starts with %o, want %o", p+1, got, want)
		}
	}
}

// Receivers delay G2 by adding two of its stages.
func TestGPSMatchesThePhaseSelector(t *testing.T) {
	set := draw(Spec{Family: "gps", N: 1023, M: 32}, 0)
	for p, taps := range [32][2]int{
		{2, 6},
		{3, 7},
		{4, 8},
		{5, 9},
		{1, 9},
		{2, 10},
		{1, 8},
		{2, 9},
		{3, 10},
		{2, 3},
		{3, 4},
		{5, 6},
		{6, 7},
		{7, 8},
		{8, 9},
		{9, 10},
		{1, 4},
		{2, 5},
		{3, 6},
		{4, 7},
		{5, 8},
		{6, 9},
		{1, 3},
		{4, 6},
		{5, 7},
		{6, 8},
		{7, 9},
		{8, 10},
		{1, 6},
		{2, 7},
		{3, 8},
		{4, 9},
	} {
		a, b := slices.Repeat([]uint64{1}, 11), slices.Repeat([]uint64{1}, 11) // stages 1 to 10
		for i := range 1023 {
			if set.Row(p).Bit(i) == a[10]^b[taps[0]]^b[taps[1]] {
				t.Fatalf("PRN %d is wrong at chip %d", p+1, i)
			}
			a[0], b[0] = a[3]^a[10], b[2]^b[3]^b[6]^b[8]^b[9]^b[10]
			copy(a[1:], a)
			copy(b[1:], b)
		}
	}
}

func TestKasamiCorrelations(t *testing.T) {
	for _, c := range []struct {
		family string
		n, m   int
		want   []int
	}{
		{"kasami", 15, 4, []int{-5, -1, 3}},
		{"kasami", 63, 8, []int{-9, -1, 7}},
		{"kasami", 255, 16, []int{-17, -1, 15}},
		{"kasami", 1023, 32, []int{-33, -1, 31}},
		{"kasami-large", 15, 67, []int{-9, -5, -1, 3, 7}},
		{"kasami-large", 63, 520, []int{-17, -9, -1, 7, 15}},
		{"kasami-large", 255, 4111, []int{-33, -17, -1, 15, 31}},
		{"kasami-large", 1023, 40, []int{-65, -33, -1, 31, 63}},
		{"kasami-large", 4095, 6, []int{-129, -65, -1, 63, 127}},
	} {
		set, values := draw(Spec{Family: c.family, N: c.n, M: c.m}, 0), make([]bool, 2*c.n+1)
		for p := max(0, c.m-70); p < c.m; p++ { // the last members are the irregular ones
			for shift := range c.n {
				x := rotated(set.Row(p), c.n, shift)
				for q := range p + min(shift, 1) {
					values[2*c.n-2*x.Distance(set.Row(q))] = true
				}
			}
		}
		var got []int
		for i, seen := range values {
			if seen {
				got = append(got, i-c.n)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s at n = %d has correlations %v, want %v", c.family, c.n, got, c.want)
		}
	}
}

func TestHadamardIsSylvesters(t *testing.T) {
	for matrix := [][]int{{1, 1}, {1, -1}}; len(matrix) <= 256; {
		n := len(matrix)
		set, doubled := draw(Spec{Family: "hadamard", N: n, M: n}, 0), make([][]int, 2*n)
		for p, row := range matrix {
			if !slices.Equal(set.Row(p).Signs(n), row) || p > 0 && set.Row(p).Distance(set.Row(p/2)) != n/2 {
				t.Fatalf("n = %d: row %d is wrong", n, p)
			}
			doubled[p], doubled[n+p] = slices.Concat(row, row), slices.Concat(row, row)
			for i, sign := range row {
				doubled[n+p][n+i] = -sign
			}
		}
		matrix = doubled
	}
}

func TestSparseActivityIsExact(t *testing.T) {
	for _, active := range []int{1, 10, 65, 66, 129} {
		set := draw(Spec{Family: "sparse", N: 130, M: 50, Active: active}, 0)
		for p := range set.M {
			if got := set.Row(p).Distance(NewBits(130)); got != active {
				t.Fatalf("%d neurons fire, want %d", got, active)
			}
		}
	}
}

// checkUniform is a chi-squared test, at five standard deviations.
func checkUniform(t *testing.T, name any, counts map[string]int, outcomes, draws int) {
	t.Helper()
	chi, mean := 0.0, float64(draws)/float64(outcomes)
	for count := range maps.Values(counts) {
		chi += (float64(count) - mean) * (float64(count) - mean) / mean
	}
	if len(counts) != outcomes || chi > float64(outcomes)+5*math.Sqrt(2*float64(outcomes)) {
		t.Errorf("%v: chi-squared is %.1f over %d of %d outcomes", name, chi, len(counts), outcomes)
	}
}

func TestSetsAreUniform(t *testing.T) {
	for s, sets := range map[Spec]int{
		{Family: "sparse", N: 5, M: 2, Active: 3}:      10 * 10,
		{Family: "hadamard", N: 8, M: 3}:               56,
		{Family: "kasami-large", N: 15, M: 1}:          67,
		{Family: "code", Code: "hamming", N: 7, M: 2}:  120,
		{Family: "code", Code: "bch:2", N: 15, M: 1}:   128,
		{Family: "code", Code: "random:2", N: 4, M: 4}: 35, // the planes in GF(2)⁴
	} {
		counts := map[string]int{}
		for trial := range uint64(50 * sets) {
			set, rows := draw(s, trial), make([]uint64, s.M)
			for p := range rows {
				rows[p] = set.Row(p)[0]
			}
			if s.Family != "sparse" {
				slices.Sort(rows)
			}
			counts[fmt.Sprint(rows)]++
		}
		checkUniform(t, s, counts, sets, 50*sets)
	}
}

func TestRepeatedChoicesAreDrawnAgain(t *testing.T) {
	chosen := chooseUpTo(random.New("test"), 70_000, 1000) // about seven repeats
	if !slices.IsSorted(chosen) || len(slices.Compact(chosen)) != 1000 {
		t.Error("the choices are not distinct and in order")
	}
}

var large = []Spec{
	{Family: "sparse", N: 1000, M: 500, Active: 50},
	{Family: "gold", N: 1023, M: 500},
	{Family: "gold-phases", N: 1023, M: 500},
	{Family: "gold-shifts", N: 1023, M: 500},
	{Family: "mseq", N: 1023, M: 500},
	{Family: "gps", N: 1023, M: 20},
	{Family: "kasami", N: 1023, M: 20},
	{Family: "kasami-large", N: 1023, M: 500},
	{Family: "kasami-large", N: 1<<20 - 1, M: 20},
	{Family: "hadamard", N: 1024, M: 500},
	{Family: "code", Code: "hamming", N: 1023, M: 500},
	{Family: "code", Code: "hamming", N: 1<<20 - 1, M: 20},
	{Family: "code", Code: "bch:50", N: 1023, M: 500},
	{Family: "code", Code: "reed-muller:4", N: 1024, M: 500},
	{Family: "code", Code: "random:500", N: 1000, M: 500},
}

// A change of the digest is a change of the model version.
func TestDrawsArePinnedWhateverTheThreadsAndTheSetsPast(t *testing.T) {
	hash := sha256.New()
	for _, s := range large {
		want, set := draw(s, 1), draw(s, 0)
		s.Drawer()(set, random.New("test").Trial(1), crew.New(3))
		if !slices.Equal(set.Rows(), want.Rows()) {
			t.Errorf("%v depends on more than the stream", s)
		}
		for p := range s.M {
			row := slices.Clone(set.Row(p))
			if row.Trim(s.N); !slices.Equal(row, set.Row(p)) {
				t.Fatalf("%v has bits in the padding", s)
			}
			hash.Write(row.Append(nil, s.N))
		}
	}
	if got := fmt.Sprintf("%x", hash.Sum(nil)[:8]); got != "6d0061446f82f77b" {
		t.Errorf("the digest is %s", got)
	}
}

func TestChecksSayWhatWouldWork(t *testing.T) {
	for s, want := range map[Spec]string{
		{Family: "mseq", N: 250, M: 1}:                         "nearest is 255",
		{Family: "mseq", N: 255, M: 256}:                       "only 255",
		{Family: "gold-shifts", N: 31, M: 32}:                  "only 31",
		{Family: "gold-phases", N: 31, M: 34}:                  "only n + 2 = 33",
		{Family: "gps", N: 511, M: 1}:                          "must be 1023",
		{Family: "gps", N: 1023, M: 33}:                        "only 32",
		{Family: "kasami", N: 511, M: 1}:                       "nearest is 255",
		{Family: "kasami", N: 63, M: 9}:                        "only 8",
		{Family: "kasami-large", N: 63, M: 521}:                "only 520",
		{Family: "kasami-large", N: 255, M: 4112}:              "only 4111",
		{Family: "hadamard", N: 1023, M: 1}:                    "nearest is 1024",
		{Family: "sparse", N: 10, M: 1}:                        "from 1 to 9",
		{Family: "sparse", N: 10, M: 1, Active: 10}:            "from 1 to 9",
		{Family: "code", N: 15, M: 1}:                          "--code",
		{Family: "code", Code: "golay", N: 23, M: 1}:           "reed-muller:R",
		{Family: "code", Code: "file", N: 15, M: 1}:            "generator matrix",
		{Family: "code", Code: "hamming", N: 16, M: 1}:         "nearest is 15",
		{Family: "code", Code: "hamming", N: 15, M: 2049}:      "at most 2048",
		{Family: "code", Code: "bch:8", N: 15, M: 1}:           "at most 7",
		{Family: "code", Code: "reed-muller:5", N: 16, M: 1}:   "at most 4",
		{Family: "code", Code: "random:17", N: 16, M: 1}:       "at most n",
		{Family: "code", Code: "bch:2", N: 1<<17 - 1, M: 1000}: "nearest is 65535",
	} {
		if err := s.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %q", s, err, want)
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, s := range large {
		b.Run(fmt.Sprintf("%s/n=%d", strings.TrimSpace(s.Family+" "+s.Code), s.N), func(b *testing.B) {
			set, drawer, stream := NewSet(s.N, s.M), s.Drawer(), random.New("bench")
			for b.Loop() {
				drawer(set, stream, nil)
			}
			b.ReportMetric(float64(b.N)*float64(s.N)*float64(s.M)/float64(b.Elapsed()), "Gbit/s")
		})
	}
}
