package patternfile

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/hopsweep/hopsweep/core/pattern"
)

// fixture returns a file that NumPy wrote, in testdata/generate.py.
func fixture(t testing.TB, name string) []byte {
	t.Helper()
	file, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func boolHeader(order, shape string) string {
	dict := "{'descr': '|b1', 'fortran_order': " + order + ", 'shape': " + shape + "}"
	return fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n", dict)
}

func npyFile(set *pattern.Set, fortran bool) []byte {
	order, down, across := "False", set.N, 1
	if fortran {
		order, down, across = "True", 1, set.M
	}
	data := make([]byte, set.N*set.M)
	for p := range set.M {
		for i := range set.N {
			data[p*down+i*across] = byte(set.Row(p).Bit(i))
		}
	}
	return append([]byte(boolHeader(order, fmt.Sprintf("(%d, %d), ", set.M, set.N))), data...)
}

func TestNpy(t *testing.T) {
	paths, _ := filepath.Glob("testdata/good-*.npy")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			file := fixture(t, filepath.Base(path))
			wantSet(t, iotest.OneByteReader(bytes.NewReader(file)), "10011 00101 11100")
			for length := len("\x93NUMPY"); length < len(file); length++ {
				wantError(t, bytes.NewReader(file[:length]), "cut short")
			}
		})
	}
	wantSet(t, bytes.NewReader(fixture(t, "vector.npy")), "10011")
}

func TestNpyErrors(t *testing.T) {
	for name, want := range map[string]string{
		"cube.npy":    "3 dimensions",
		"scalar.npy":  "0 dimensions",
		"empty.npy":   "no patterns",
		"complex.npy": `dtype is "<c8"`,
		"records.npy": "dtype is",
		"half.npy":    "element [0, 2] is 0.5",
		"mixed.npy":   "element [1, 0] is -1, so the array has both 0 and -1",
		"wrapped.npy": "element [0, 1] is 255",
		"archive.npz": "numpy.save",
	} {
		t.Run(name, func(t *testing.T) { wantError(t, bytes.NewReader(fixture(t, name)), want) })
	}
}

func TestNpyHeaderIsNotTrusted(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, test := range []struct{ file, want string }{
		{boolHeader("False", "(4194304, 16777216), ") + "\x01", "cut short, after 1 of"},
		{boolHeader("True", "(4194304, 16777216), ") + "\x01", "cut short, after 1 of"},
		{boolHeader("False", "(1, 16777217), "), "at most 16777216 neurons"},
		{boolHeader("False", "(4194305, 1), "), "at most 4194304 patterns"},
		{boolHeader("False", "(-1, -1), ") + "\x01", "no patterns"},
		{boolHeader("False", "(99999999999999999999, 1), "), "header"},
		{boolHeader("False", "(2, 1)") + "\x01\x01", "header"},
		{boolHeader("False", "41, 1), ") + "\x01", "header"},
		{boolHeader("False", "(1, 1), ") + "\x01\x01", "more data follows"},
		{"\x93NUMPY\x02\x00\xff\xff\xff\xff), }\n", "header"},
	} {
		wantError(t, strings.NewReader(test.file), test.want)
	}
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 8<<20 {
		t.Errorf("allocated %d bytes", used)
	}
}
