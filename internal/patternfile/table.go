package patternfile

import (
	"fmt"

	"github.com/hopsweep/hopsweep/core/pattern"
)

const labelAdvice = "leave out row and column labels (pandas: index=False, header=False; R: row.names=FALSE)"

// A table gathers the rows of a text file, and holds each to the first.
type table struct {
	line   int // the one being read
	set    *pattern.Set
	titles []title

	first   int   // the line of the first row
	indent  int   // empty cells before each row
	indexed bool  // each row starts with its label
	labels  value // the labels so far that could be values

	row     bitList
	offLine int // where the first 0 or -1 is
}

func (t *table) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %w", t.line, fmt.Errorf(format, args...))
}

func (t *table) addRow(line []byte) error {
	c := splitCells(line)
	if t.set == nil {
		t.first = t.line
		if err := t.readTitles(line); err != nil {
			return err
		}
	}
	if t.indexed {
		label := c.next()
		v := parseValue(label)
		if v&(minus|t.labels) != 0 {
			return t.errorf("the first column is laid out as row labels, but %q looks like a value: %s", clip(label), labelAdvice)
		}
		t.labels |= v
	}
	indent, err := t.readRow(c)
	switch {
	case err != nil:
		return err
	case t.row.n > pattern.MaxNeurons:
		return t.errorf("the row has %d values, but %w", t.row.n, errNeurons)
	case t.row.n == 0:
		return t.errorf("the row has no values: fill it in or delete it")
	case t.set == nil:
		t.set, t.indent = pattern.NewSet(t.row.n, 0), indent
	case indent != t.indent:
		return t.errorf("the row starts in another column than line %d: fill in the empty cell, or %s", t.first, labelAdvice)
	case t.row.n != t.set.N:
		return t.errorf("the row has %d values, but line %d has %d: every pattern needs the same length", t.row.n, t.first, t.set.N)
	case t.set.M == pattern.MaxPatterns:
		return t.errorf("%w", errPatterns)
	}
	if t.row.seen&mixed == mixed {
		return t.mixError()
	}
	if t.offLine == 0 && t.row.seen&mixed != 0 {
		t.offLine = t.line
	}
	copy(t.set.Add(), t.row.words)
	return nil
}

func (t *table) valueError(cell []byte) error {
	advice := valueAdvice
	switch {
	case string(cell) == "...":
		advice = "the array was shortened for printing, so save it with numpy.save or numpy.savetxt"
	case t.set == nil:
		advice += "; start a title with #, and " + labelAdvice
	case t.row.n == 0 && !t.indexed:
		advice += "; start a note with #, and " + labelAdvice
	}
	return t.errorf("value %d is %q: %s", t.row.n+1, clip(cell), advice)
}

func (t *table) mixError() error {
	advice := mixAdvice
	if t.set.M < 2 { // a header or an index that counts from 0 shows at once
		advice += ", and " + labelAdvice
	}
	if t.offLine == 0 {
		return t.errorf("the row has both 0 and -1: %s", advice)
	}
	return t.errorf("this row and line %d have both 0 and -1: %s", t.offLine, advice)
}
