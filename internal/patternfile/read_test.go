package patternfile

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/hopsweep/hopsweep/core/pattern"
)

// show returns a set as bit strings, with spaces between them.
func show(set *pattern.Set) string {
	return strings.TrimSpace(string(spell(set, format{on: "1", off: "0", ending: " "})))
}

func wantSet(t *testing.T, r io.Reader, want string) {
	t.Helper()
	set, err := Read(r)
	if err != nil {
		t.Fatal(err)
	}
	if got := show(set); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func wantError(t *testing.T, r io.Reader, want string) {
	t.Helper()
	set, err := Read(r)
	if err == nil {
		t.Fatalf("got %.80s, want an error with %q", show(set), want)
	}
	if !strings.Contains(err.Error(), want) {
		t.Errorf("got %q, want %q in it", err, want)
	}
}

type format struct{ name, on, off, separator, ending string }

var formats = []format{
	{"signs", "1", "-1", ",", "\n"},
	{"bits", "1", "0", "\t", "\r\n"},
	{"strings", "1", "0", "", "\r"},
	{"numpy", "1.000000000000000000e+00", "-1.000000000000000000e+00", " ", "\n"},
	{"padded", " 1", "-1", " ", "\n"},
	{"words", "True", "False", ",", "\n"},
	{"quoted", `"1.0"`, `"-1.0"`, ";", ";\n"},
}

func spell(set *pattern.Set, s format) (text []byte) {
	for p := range set.M {
		for i := range set.N {
			if i > 0 {
				text = append(text, s.separator...)
			}
			text = append(text, [2]string{s.off, s.on}[set.Row(p).Bit(i)]...)
		}
		text = append(text, s.ending...)
	}
	return text
}

func randomSet(rng *rand.Rand, n, m int) *pattern.Set {
	set := pattern.NewSet(n, m)
	for p := range m {
		row := set.Row(p)
		for w := range row {
			row[w] = rng.Uint64()
		}
		row.Trim(n)
	}
	return set
}

func equal(a, b *pattern.Set) bool {
	return a.N == b.N && a.M == b.M && slices.Equal(a.Rows(), b.Rows())
}

func TestRoundTrip(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 2, 3, 7, 8, 9, 63, 64, 65, 129, 511, 512, 513, 70_000} {
		for _, m := range []int{1, 2, 3, 128, 129} {
			if n*m > 200_000 {
				continue
			}
			set := randomSet(rng, n, m)
			var written bytes.Buffer
			if err := Write(&written, set); err != nil || !bytes.Equal(written.Bytes(), spell(set, formats[0])) {
				t.Fatalf("%d × %d: wrote %.80q, %v", m, n, &written, err)
			}
			files := map[string][]byte{"npy": npyFile(set, false), "fortran": npyFile(set, true)}
			for _, s := range formats {
				files[s.name] = spell(set, s)
			}
			for name, file := range files {
				if got, err := Read(bytes.NewReader(file)); err != nil || !equal(got, set) {
					t.Errorf("%d × %d as %s came back changed: %v", m, n, name, err)
				}
			}
		}
	}
}

func TestLoad(t *testing.T) {
	if _, err := Load("testdata/half.npy"); err == nil || !strings.HasPrefix(err.Error(), "testdata/half.npy: ") {
		t.Errorf("got %v, want the file's name", err)
	}
	if _, err := Load("testdata/absent"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v, want ErrNotExist", err)
	}
}

func TestFailedReadIsNotTheEnd(t *testing.T) {
	for _, text := range []string{"1,1\n", strings.Repeat("1,1\n", 100)} {
		wantError(t, io.MultiReader(strings.NewReader(text), iotest.ErrReader(errors.New("bad disk"))), "bad disk")
	}
}

func TestFailedWrite(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	if err := Write(w, pattern.NewSet(3, 2)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want ErrClosedPipe", err)
	}
}

func BenchmarkRead(b *testing.B) {
	set := randomSet(rand.New(rand.NewPCG(1, 2)), 4096, 512)
	run := func(name string, file []byte) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(file)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Read(bytes.NewReader(file)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	for _, s := range formats {
		run(s.name, spell(set, s))
	}
	run("npy", npyFile(set, false))
	run("fortran", npyFile(set, true))
}

func BenchmarkWrite(b *testing.B) {
	set := randomSet(rand.New(rand.NewPCG(1, 2)), 4096, 512)
	b.SetBytes(int64(len(spell(set, formats[0]))))
	for b.Loop() {
		if err := Write(io.Discard, set); err != nil {
			b.Fatal(err)
		}
	}
}
