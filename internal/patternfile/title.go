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
	if first, _ := utf8.DecodeRune(line); first == '-' || first == '+' {
		return false
	}
	letters, bits := 0, 0
	for _, r := range string(line) {
		if r == '0' || r == '1' {
			bits++
		} else if unicode.IsLetter(r) || unicode.IsDigit(r) {
			letters++
		}
	}
	if bits > letters {
		return false
	}
	all := tokens(line)
	words, numbers := 0, 0
	for _, token := range all {
		first, _ := utf8.DecodeRune(token)
		if _, err := strconv.ParseFloat(string(token), 64); err == nil || placeholder.Match(token) {
			numbers++
		} else if unicode.IsLetter(first) {
			words++
		}
	}
	return words >= max(numbers, 1) && !isValues(all[0]) || countsUp(all)
}

func isValues(token []byte) bool { return isBitString(token) || parseValue(token) != invalid }

// countsUp reports whether tokens count from 0 or 1 up to 3 or more, which no one typo can explain.
func countsUp(tokens [][]byte) bool {
	next := 0
	for i, token := range tokens {
		if i == 0 && string(token) == "1" {
			next++
		}
		if string(token) != strconv.Itoa(next) {
			return false
		}
		next++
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
// last may tell of a column of labels.
func (t *table) readTitles(line []byte) error {
	row := splitCells(line)
	width, first := row.count(), row.next()
	// R quotes the names of rows, and not their values.
	t.indexed = width > 1 && line[0] == '"' && bytes.Count(line, []byte(`"`)) == 2
	for i, title := range t.titles {
		names := splitCells(title.text).all()
		if title.couldBeRow(names, width, first) {
			return fmt.Errorf("line %d: %q could be a title or a mistyped pattern: correct it, or start it with #", title.line, clip(title.text))
		}
		switch {
		case i < len(t.titles)-1 || len(names) < 2:
		case len(names[0]) == 0 && len(names[1]) > 0 && len(first) > 0: // as pandas and R write it
			t.indexed = true
			if len(names) != width {
				return t.errorf("the row has %d cells, but the header on line %d has %d: fill it in, or %s", width, title.line, len(names), labelAdvice)
			}
		case len(names) == width:
			if name := oddName(names); name != nil {
				return fmt.Errorf("line %d: the column %q may not be a neuron: delete it or, if it is one, start this line with #", title.line, clip(name))
			}
		}
	}
	return nil
}

// couldBeRow reports whether a title has the form of a row of width cells that starts with first.
func (t title) couldBeRow(names [][]byte, width int, first []byte) bool {
	all := tokens(t.text)
	switch {
	case width > 1:
		return len(names) == width && slices.ContainsFunc(names, isValues) && !countsUp(all)
	case parseValue(first) != invalid:
		return len(all) == 1
	}
	return slices.ContainsFunc(all, func(token []byte) bool { return len(token) == len(first) && bytes.ContainsAny(token, "01") })
}

// oddName returns the first or last name if it is that of a label, or alone breaks a series such as x1, x2.
func oddName(names [][]byte) []byte {
	stem := func(name []byte) string { return string(bytes.TrimRight(name, "0123456789")) }
	for _, end := range []int{0, len(names) - 1} {
		others := slices.Delete(slices.Clone(names), end, end+1)
		series := len(others) > 1 && !slices.ContainsFunc(others, func(name []byte) bool { return stem(name) != stem(others[0]) })
		if len(names[end]) > 0 && (labelName.Match(names[end]) || series && stem(names[end]) != stem(others[0])) {
			return names[end]
		}
	}
	return nil
}
