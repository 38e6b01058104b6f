package patternfile

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// maxTitles ends the search for a first row in a file that is all words.
const maxTitles = 100

// A title is a line of words or column names above the first row.
type title struct {
	line int
	text []byte
}

var (
	// placeholder matches the words that stand for a value, or for the lack of one.
	placeholder = regexp.MustCompile(`(?i)^(true|false|nan|n/?a|inf|null|none|missing|#\S+)$`)
	// labelName matches the usual names of a column that is not a neuron.
	labelName = regexp.MustCompile(`(?i)^(id|idx|index|row|name|pattern|label|class|target|unnamed: 0)$`)
)

// tokens splits a line at anything that may part two values, since a row with a typo has no sure separator.
func tokens(line []byte) [][]byte {
	return bytes.FieldsFunc(line, func(r rune) bool { return bytes.ContainsRune([]byte(separators+`"'()[]{}=`), r) })
}

// isTitle reports whether a line numbers the columns or is mostly words. Any other line is a row,
// so that a typo in it is reported.
func isTitle(line []byte) bool {
	if countsUp(line) {
		return true
	}
	if c := splitCells(line); isValues(c.next()) || isMostlyBits(line) {
		return false
	}
	words, numbers := 0, 0
	for _, token := range tokens(line) {
		first, _ := utf8.DecodeRune(token)
		if _, err := strconv.ParseFloat(string(token), 64); err == nil || placeholder.Match(token) {
			numbers++
		} else if unicode.IsLetter(first) {
			words++
		}
	}
	return words >= max(numbers, 1)
}

func isValues(cell []byte) bool { return isBitString(cell) || parseValue(cell) != invalid }

// isMostlyBits reports whether 0 and 1 outnumber a line's other digits and its letters.
func isMostlyBits(line []byte) bool {
	lead := 0
	for _, r := range string(line) {
		if r == '0' || r == '1' {
			lead++
		} else if unicode.IsLetter(r) || unicode.IsDigit(r) {
			lead--
		}
	}
	return lead > 0
}

// countsUp reports whether a line counts from 0 or 1 up to 3 or more, which no one typo can explain.
func countsUp(line []byte) bool {
	next := 0
	for c := splitCells(bytes.TrimLeft(line, separators)); c.more(); {
		switch cell := string(c.next()); {
		case next == 0 && cell == "":
		case next == 0 && cell == "1":
			next = 2
		case cell == strconv.Itoa(next):
			next++
		default:
			return false
		}
	}
	return next > 3
}

func (t *table) addTitle(line []byte) error {
	if len(t.titles) == maxTitles {
		return t.noRows()
	}
	t.titles = append(t.titles, title{t.line, bytes.Clone(line)})
	return nil
}

func (t *table) noRows() error {
	if len(t.titles) == 0 {
		return errEmpty
	}
	return fmt.Errorf("line %d: %q is not a pattern, nor are the lines after it: %s", t.titles[0].line, clip(t.titles[0].text), valueAdvice)
}

// readTitles looks at the titles again, beside the first row: none may be a row itself, and the
// last may be its header.
func (t *table) readTitles(line []byte) error {
	row := splitCells(line)
	width := row.count()
	first := row.next()
	// R quotes the names of rows, and not their values.
	t.indexed = width > 1 && line[0] == '"' && bytes.Count(line, []byte(`"`)) == 2
	var names [][]byte
	for _, title := range t.titles {
		names = nil
		if header := splitCells(title.text); header.separator != ' ' || row.separator == ' ' { // or it is prose
			names = header.all()
		}
		if title.couldBeRow(names, width, first) {
			return fmt.Errorf("line %d: %q could be a title or a mistyped pattern: correct it, or start it with #", title.line, clip(title.text))
		}
	}
	if len(names) < 2 {
		return nil
	}
	return t.readHeader(names, width, first, row.separator)
}

// readHeader finds a column of row labels, and refuses names that do not fit the first row.
func (t *table) readHeader(names [][]byte, width int, first []byte, separator byte) error {
	corner := len(names[0]) == 0 && len(names[1]) > 0 && len(first) > 0 // above the labels of pandas and R
	if t.indexed && !corner && len(names) == width-1 {                  // R's write.table leaves it out
		return nil
	}
	t.indexed = t.indexed || corner
	header := t.titles[len(t.titles)-1].line
	if len(names) != width {
		if corner || width > 1 && (isSeries(names) || len(names) > width && separator != ' ') {
			return t.errorf("the row has %d cells, but the header on line %d has %d: make them agree, or %s", width, header, len(names), labelAdvice)
		}
		return nil
	}
	if len(first) == 0 && len(names[0]) > 0 {
		return t.errorf("the column %q has no value: fill in the empty cell", clip(names[0]))
	}
	if name := oddName(names); name != nil {
		return fmt.Errorf("line %d: the column %q may not be a neuron: delete it or, if it is one, start this line with #", header, clip(name))
	}
	return nil
}

// couldBeRow reports whether a title has the form of a row of width cells that starts with first.
func (t title) couldBeRow(names [][]byte, width int, first []byte) bool {
	all := tokens(t.text)
	switch {
	case width > 1:
		return len(names) == width && slices.ContainsFunc(names, isValues) && !countsUp(t.text)
	case parseValue(first) != invalid:
		return len(all) == 1
	}
	return slices.ContainsFunc(all, func(token []byte) bool { return len(token) == len(first) && bytes.ContainsAny(token, "01") })
}

// oddName returns the first or last name if it is that of a label, or alone breaks a series.
func oddName(names [][]byte) []byte {
	isOdd := func(name []byte, others [][]byte) bool {
		return len(name) > 0 && (labelName.Match(name) || isSeries(others) && !isSeries(names))
	}
	switch last := len(names) - 1; {
	case isOdd(names[0], names[1:]):
		return names[0]
	case isOdd(names[last], names[:last]):
		return names[last]
	}
	return nil
}

// isSeries reports whether names differ only in their numbers, like x1, x2.
func isSeries(names [][]byte) bool {
	stem := func(name []byte) []byte { return bytes.TrimRight(name, "0123456789") }
	return len(names) > 1 && !slices.ContainsFunc(names, func(name []byte) bool { return !bytes.Equal(stem(name), stem(names[0])) })
}
