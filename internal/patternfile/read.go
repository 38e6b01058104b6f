// Package patternfile reads and writes users' patterns. What could be read in two ways is refused.
package patternfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/hopsweep/hopsweep/core/pattern"
)

const bufferSize = 1 << 16

var (
	errEmpty    = errors.New("there are no patterns: give a row of 1 and -1, or of 1 and 0, for each")
	errNeurons  = fmt.Errorf("a pattern may have at most %d neurons", pattern.MaxNeurons)
	errPatterns = fmt.Errorf("a file may have at most %d patterns", pattern.MaxPatterns)
)

// foreign lists the files that are given by mistake, by their first bytes.
var foreign = []struct{ magic, advice string }{
	{"PK\x03\x04", "a zip archive, such as .npz or .xlsx: save one array with numpy.save, or the sheet as CSV"},
	{"\xd0\xcf\x11\xe0", "an .xls workbook: save the sheet as CSV"},
	{"MATLAB 5.0 MAT", "a .mat file: export the matrix with writematrix(X, 'patterns.csv')"},
	{"MATLAB 7.3 MAT", "a .mat file: export the matrix with writematrix(X, 'patterns.csv')"},
	{"\x89HDF", "an HDF5 file: save the array as .npy or CSV"},
	{"\x1f\x8b", "compressed with gzip: unpack it first"},
}

// Load reads the patterns in a file, which may be a pipe.
func Load(path string) (*pattern.Set, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	set, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return set, nil
}

// Read reads patterns, a row each, from text or from NumPy's .npy format. The content says which.
func Read(r io.Reader) (*pattern.Set, error) {
	in := bufio.NewReaderSize(r, bufferSize)
	head, err := in.Peek(16)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if bytes.HasPrefix(head, []byte("\x93NUMPY")) {
		return readNpy(in)
	}
	for _, format := range foreign {
		if bytes.HasPrefix(head, []byte(format.magic)) {
			return nil, errors.New("this is " + format.advice)
		}
	}
	return readText(in)
}
