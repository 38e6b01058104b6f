package pattern

import (
	"fmt"
	"maps"
	"slices"
	"testing"
)

func TestParseCode(t *testing.T) {
	for text, want := range map[string]string{
		"hamming": "hamming", "file": "file", "bch:02": "bch:2", "reed-muller:0": "reed-muller:0", "random:7": "random:7",
		"": "", "bch": "", "bch:0": "", "bch:-1": "", "random:1.5": "", "hamming:3": "", "random:99999999999": "",
	} {
		if got, err := ParseCode(text); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q and %v, want %q", text, got, err, want)
		}
	}
}

func matrixFile(rows ...string) *File {
	set := NewSet(len(rows[0]), len(rows))
	for p, row := range rows {
		for i, digit := range row {
			if digit == '1' {
				set.Row(p).Flip(i)
			}
		}
	}
	return NewFile("matrix", set)
}

// codewords returns the words of a trial, with a 1 for each -1.
func codewords(t *testing.T, s Spec) *Set {
	t.Helper()
	s.Family = CodeFamily
	if err := s.Check(); err != nil {
		t.Fatal(err)
	}
	set, seen := draw(s, 0), map[string]bool{}
	for p := range s.M {
		set.Row(p).negate(s.N)
		seen[fmt.Sprint(set.Row(p))] = true
	}
	if len(seen) != s.M {
		t.Fatalf("%v has %d distinct words", s, len(seen))
	}
	return set
}

func TestWeightDistributions(t *testing.T) {
	dependent := matrixFile("1101000", "0110100", "1011100", "0000000", "0011010", "0001101", "1101000")
	for s, want := range map[Spec]map[int]int{
		{Code: "hamming", N: 3}:                       {0: 1, 3: 1},
		{Code: "hamming", N: 15}:                      {0: 1, 3: 35, 4: 105, 5: 168, 6: 280, 7: 435, 8: 435, 9: 280, 10: 168, 11: 105, 12: 35, 15: 1},
		{Code: "bch:2", N: 15}:                        {0: 1, 5: 18, 6: 30, 7: 15, 8: 15, 9: 30, 10: 18, 15: 1},
		{Code: "bch:3", N: 15}:                        {0: 1, 7: 15, 8: 15, 15: 1},
		{Code: "bch:7", N: 15}:                        {0: 1, 15: 1},
		{Code: "bch:63", N: 255}:                      {0: 1, 127: 255, 128: 255, 255: 1},
		{Code: "reed-muller:0", N: 2}:                 {0: 1, 2: 1},
		{Code: "reed-muller:2", N: 16}:                {0: 1, 4: 140, 6: 448, 8: 870, 10: 448, 12: 140, 16: 1},
		{Code: "reed-muller:1", N: 512}:               {0: 1, 256: 1022, 512: 1},
		{Code: "random:4", N: 4}:                      {0: 1, 1: 4, 2: 6, 3: 4, 4: 1},
		{Code: "file", N: 7, File: dependent}:         {0: 1, 3: 7, 4: 7, 7: 1},
		{Code: "file", N: 3, File: matrixFile("100")}: {0: 1, 1: 1},
		{Code: "file", N: 3, File: matrixFile("000")}: {0: 1},
	} {
		for _, count := range want {
			s.M += count
		}
		set, got := codewords(t, s), map[int]int{}
		for p := range s.M {
			got[set.Row(p).Distance(NewBits(s.N))]++
		}
		if !maps.Equal(got, want) {
			t.Errorf("%v has the weights %v, want %v", s, got, want)
		}
		if s.Family, s.M = CodeFamily, s.M+1; s.Check() == nil {
			t.Errorf("%v passes with more words than the code has", s)
		}
	}
}

func TestWordsOfLargeCodesSpanThePublishedDimension(t *testing.T) {
	for s, want := range map[Spec]int{
		{Code: "hamming", N: 1023}: 1013, {Code: "bch:10", N: 127}: 64, {Code: "bch:18", N: 255}: 131, {Code: "bch:5", N: 1023}: 973,
		{Code: "reed-muller:3", N: 128}: 64, {Code: "reed-muller:4", N: 512}: 256, {Code: "random:65", N: 200}: 65, {Code: "random:128", N: 128}: 128,
	} {
		s.M = want + 40
		if got := len(NewFile("", codewords(t, s)).basis()); got != want {
			t.Errorf("%v spans %d dimensions, want %d", s, got, want)
		}
	}
}

// A word has the root a^j if it is orthogonal to every shift of Tr(a^(jt)).
func TestBCHWordsHaveTheDesignedRoots(t *testing.T) {
	const n, corrects = 1023, 40
	set, trace := codewords(t, Spec{Code: fmt.Sprint("bch:", corrects), N: n, M: 5}), traces(10)
	for p := range set.M {
		for j := 1; j <= 2*corrects; j++ {
			for shift := range 10 {
				var sum uint64
				for i := range n {
					sum ^= set.Row(p).Bit(i) & trace[(j*i+shift)%n]
				}
				if sum != 0 {
					t.Fatalf("word %d lacks the root a^%d", p, j)
				}
			}
		}
	}
}

func TestReedMullerCodesAreDual(t *testing.T) {
	words, dual := codewords(t, Spec{Code: "reed-muller:3", N: 1024, M: 30}), codewords(t, Spec{Code: "reed-muller:6", N: 1024, M: 30})
	for p := range words.M {
		for q := range dual.M {
			both := slices.Clone(words.Row(p))
			for w := range both {
				both[w] &= dual.Row(q)[w]
			}
			if both.Distance(NewBits(1024))%2 != 0 {
				t.Fatalf("words %d and %d are not orthogonal", p, q)
			}
		}
	}
}
