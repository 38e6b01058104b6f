package patternfile

import (
	"bytes"
	"regexp"
)

var (
	// arrayStart matches up to the first value of a literal, such as x = np.array([[1.
	arrayStart = regexp.MustCompile(`(?i)^\s*(?:[\w.]+\s*=\s*)?(?:[\w.]+\()?(\[)\s*(?:$|[-+\d\["']|true|false)`)
	// arrayEnd matches what may follow the last bracket.
	arrayEnd = regexp.MustCompile(`^[\s,;)]*(dtype=[\w.'"]+\))?$`)
)

// A printedArray is a table in brackets, from Python, JSON or MATLAB. A row ends at ] or ;
// and not with the line, which NumPy wraps.
type printedArray struct {
	depth   int
	pending []byte // the row so far
}

// openArray returns an array, and the line from its first bracket, if the line starts one.
func openArray(line []byte) (*printedArray, []byte) {
	if match := arrayStart.FindSubmatchIndex(line[:min(len(line), 256)]); match != nil {
		return new(printedArray), line[match[2]:]
	}
	return nil, line
}

func (a *printedArray) add(t *table, line []byte) error {
	if a.depth == 1 && !isBlank(line) && !isBlank(a.pending) && !bytes.ContainsAny(bytes.TrimLeft(line, " \t")[:1], "[]") {
		return t.errorf("this is a new row to MATLAB, but more of the last one to NumPy: put each pattern in its own [ ], on one line")
	}
	for len(line) > 0 {
		text, mark := line, byte(' ')
		line = nil
		if at := bytes.IndexAny(text, "[];"); at >= 0 {
			text, mark, line = text[:at], text[at], text[at+1:]
		}
		if a.depth == 0 && (mark == ']' || !arrayEnd.Match(text)) {
			return t.errorf("%q is outside the array's [ ]: delete it", clip(bytes.TrimSpace(append(bytes.Clone(text), mark))))
		}
		if a.depth > 0 {
			a.pending = append(append(a.pending, text...), ' ')
		}
		if err := a.mark(t, mark); err != nil {
			return err
		}
	}
	return nil
}

func (a *printedArray) mark(t *table, mark byte) error {
	if mark == ' ' { // only the end of a line
		return nil
	}
	row := bytes.TrimSpace(a.pending)
	switch mark {
	case ']':
		a.depth--
	case '[':
		if a.depth++; a.depth > 2 {
			return t.errorf("the array has 3 dimensions or more: give a row for each pattern, as x.reshape(len(x), -1)")
		}
		if !isBlank(row) {
			return t.errorf("%q is between the rows: print the whole array, or save it with numpy.save", clip(row))
		}
	}
	a.pending = a.pending[:0]
	if isBlank(row) {
		return nil
	}
	return t.addRow(bytes.ReplaceAll(row, []byte("\t"), []byte(" ")))
}
