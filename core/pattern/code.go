package pattern

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/random"
)

// FileCode is the code whose generator matrix a user gives.
const FileCode = "file"

// ParseCode returns the one spelling of a code. It checks only the syntax.
func ParseCode(text string) (canonical string, err error) {
	name, number, err := splitCode(text)
	if err != nil || name == "hamming" || name == FileCode {
		return name, err
	}
	return name + ":" + strconv.Itoa(number), nil
}

func splitCode(text string) (name string, number int, err error) {
	name, digits, numbered := strings.Cut(text, ":")
	value, err := strconv.ParseUint(digits, 10, 31)
	switch {
	case !numbered && (name == "hamming" || name == FileCode):
		return name, 0, nil
	case err == nil && (name == "reed-muller" || value > 0 && (name == "bch" || name == "random")):
		return name, int(value), nil
	}
	return "", 0, fmt.Errorf("there is no code %q: give hamming, reed-muller:R (order R, from 0), bch:T (corrects T errors, from 1), random:K (dimension K, from 1) or the name of a file with a generator matrix", text)
}

// A code is a binary linear code of 2^dimension words. Nothing costly is built until prepare is called.
type code struct {
	dimension int
	bytes     int64 // the memory of an encoder
	prepare   func() trialEncoder
}

// An encoder maps messages to codewords, one to one. It takes a message 64 bits at a time, so that none is ever stored.
type encoder struct {
	add    func(row Bits, first int, part uint64) // adds the message's bits from first on
	finish func(row Bits)                         // may be nil
	terms  int64                                  // the work of a codeword
}

// A trialEncoder returns the encoder of a trial.
type trialEncoder func(random.Stream) encoder

// everyTrial is the trialEncoder of a code that is the same in all trials.
func (e encoder) everyTrial(random.Stream) encoder { return e }

func (s Spec) code() (code, error) {
	if s.Code == "" {
		return code{}, errors.New("the family code needs a code: give --code, such as hamming or bch:2")
	}
	name, number, err := splitCode(s.Code)
	switch name {
	case "hamming":
		return hammingCode(s.N)
	case "bch":
		return bchCode(s.N, number)
	case "reed-muller":
		return reedMullerCode(s.N, number)
	case "random":
		return randomCode(s.N, number)
	case FileCode:
		return fileCode(s.N, s.File)
	}
	return code{}, err
}

func checkCode(s Spec) error {
	code, err := s.code()
	if err == nil && (s.M-1)>>code.dimension > 0 {
		return fmt.Errorf("m is %d, but the code %s has dimension %d at n = %d, so m can be at most %d",
			s.M, s.Code, code.dimension, s.N, 1<<code.dimension)
	}
	return err
}

// codeDrawer keeps messages distinct by their first 64 bits, and draws any others freely. That misses only the
// sets in which two messages share those bits, which are less than M²/2⁶⁵ of all.
func codeDrawer(s Spec) Drawer {
	code, _ := s.code()
	encoderOf := code.prepare()
	largest := func(first int) uint64 { return math.MaxUint64 >> max(0, first+64-code.dimension) }
	return func(set *Set, stream random.Stream, threads *crew.Crew) {
		encoder, heads := encoderOf(stream), chooseUpTo(stream, largest(0), s.M)
		sumRows(set, threads, encoder.terms, func(row Bits, p int) {
			encoder.add(row, 0, heads[p])
			if code.dimension > 64 {
				source := rowSource(stream, p)
				for first := 64; first < code.dimension; first += 64 {
					encoder.add(row, first, source.UpTo(largest(first)))
				}
			}
			if encoder.finish != nil {
				encoder.finish(row)
			}
		})
	}
}
