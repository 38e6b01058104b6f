package patternfile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"codeberg.org/sbinet/npyio/npy/float16"

	"github.com/hopsweep/hopsweep/core/pattern"
)

var errNpyHeader = errors.New("the .npy header is cut short, damaged or not as NumPy writes it: save the array again with numpy.save")

// dtypes turns an element's bits into its number, by NumPy's kind and size in bytes.
var dtypes = map[string]func(uint64) float64{
	"b1": integer[uint8],
	"u1": integer[uint8], "u2": integer[uint16], "u4": integer[uint32], "u8": integer[uint64],
	"i1": integer[int8], "i2": integer[int16], "i4": integer[int32], "i8": integer[int64],
	"f2": func(raw uint64) float64 { return float64(float16.Float16Frombits(uint16(raw)).Float32()) },
	"f4": func(raw uint64) float64 { return float64(math.Float32frombits(uint32(raw))) },
	"f8": math.Float64frombits,
}

func integer[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64](raw uint64) float64 {
	return float64(T(raw))
}

// An array is what a .npy header promises.
type array struct {
	n, m      int
	size      int // of an element, in bytes
	number    func(uint64) float64
	bigEndian bool
	fortran   bool
}

// readNpy decodes the data itself, because npyio allocates whatever the header claims and
// fills a truncated array in silence.
func readNpy(in *bufio.Reader) (*pattern.Set, error) {
	header, err := npyHeader(in)
	if err != nil {
		return nil, err
	}
	a, err := describe(header)
	if err != nil {
		return nil, err
	}
	values, err := a.read(in)
	if err != nil {
		return nil, err
	}
	set := pattern.NewSet(a.n, a.m)
	down, across := a.n, 1
	if a.fortran {
		down, across = 1, a.m
	}
	for p := range a.m {
		row := set.Row(p)
		for i := range a.n {
			row[i/64] |= pattern.Bits(values.words).Bit(p*down+i*across) << (i % 64)
		}
	}
	return set, nil
}

var npyShape = regexp.MustCompile(`'shape': \([^}]*\), }`)

// npyHeader shields npyio, which trusts the header: it allocates any length, cuts off whatever stands
// in the place of the shape's brackets, and panics on other damage.
func npyHeader(in *bufio.Reader) (header npy.Header, err error) {
	head, _ := in.Peek(1024) // a failed read leaves it short, and so refused
	if !npyShape.Match(head) || len(head) < 12 || head[6] > 1 && head[10]|head[11] != 0 {
		return header, errNpyHeader
	}
	defer func() {
		if recover() != nil {
			err = errNpyHeader
		}
	}()
	reader, err := npy.NewReader(in)
	if err != nil {
		return header, fmt.Errorf("%w (%w)", errNpyHeader, err)
	}
	return reader.Header, nil
}

func describe(header npy.Header) (array, error) {
	dtype, shape := strings.Trim(header.Descr.Type, "'"), header.Descr.Shape
	kind := strings.TrimLeft(dtype, "<>|")
	a := array{m: 1, number: dtypes[kind], bigEndian: strings.HasPrefix(dtype, ">"), fortran: header.Descr.Fortran}
	if a.number == nil {
		return a, fmt.Errorf("the array's dtype is %q, not bool or a number of up to 64 bits: save x.astype('int8')", clip([]byte(dtype)))
	}
	a.size = int(kind[1] - '0')
	switch len(shape) {
	case 1:
		a.n = shape[0]
	case 2:
		a.m, a.n = shape[0], shape[1]
	default:
		return a, fmt.Errorf("the array has %d dimensions, %v: save a row for each pattern, as x.reshape(len(x), -1)", len(shape), shape)
	}
	switch {
	case a.n < 1 || a.m < 1:
		return a, fmt.Errorf("the array's shape is %v, so %w", shape, errEmpty)
	case a.n > pattern.MaxNeurons:
		return a, fmt.Errorf("the array's shape is %v, but %w", shape, errNeurons)
	case a.m > pattern.MaxPatterns:
		return a, fmt.Errorf("the array's shape is %v, but %w", shape, errPatterns)
	}
	return a, nil
}

// read returns the elements in the file's order.
func (a array) read(in *bufio.Reader) (bitList, error) {
	var values bitList
	buffer := make([]byte, bufferSize+8) // each element is loaded as 8 bytes
	for total := a.n * a.m; values.n < total; {
		got, err := io.ReadFull(in, buffer[:min(bufferSize, (total-values.n)*a.size)])
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return values, fmt.Errorf("the file is cut short, after %d of its %d × %d values: copy or save it again", values.n+got/a.size, a.m, a.n)
		} else if err != nil {
			return values, err
		}
		for at := 0; at < got; at += a.size {
			raw := binary.LittleEndian.Uint64(buffer[at:])
			if a.bigEndian {
				raw = binary.BigEndian.Uint64(buffer[at:]) >> (64 - 8*a.size)
			}
			x := a.number(raw)
			v := valueOf(x)
			if v == invalid {
				return values, fmt.Errorf("element %s is %v: %s", a.index(values.n), x, valueAdvice)
			}
			if (values.seen|v)&mixed == mixed {
				return values, fmt.Errorf("element %s is %v, so the array has both 0 and -1: %s", a.index(values.n), x, mixAdvice)
			}
			values.push(v)
		}
	}
	if _, err := in.ReadByte(); err == nil {
		return values, errors.New("more data follows the array: save all the patterns with one call of numpy.save")
	}
	return values, nil
}

// index names the file's kth element as NumPy would.
func (a array) index(k int) string {
	if a.fortran {
		return fmt.Sprintf("[%d, %d]", k%a.m, k/a.m)
	}
	return fmt.Sprintf("[%d, %d]", k/a.n, k%a.n)
}
