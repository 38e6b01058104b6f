package patternfile

import "bytes"

// separators is in order of precedence: beside a semicolon or a tab, a comma is a decimal point.
const separators = ";\t|, "

// cells walks the cells of a line.
type cells struct {
	rest      []byte
	separator byte
}

func splitCells(line []byte) cells {
	line = bytes.TrimRight(line, separators)
	if inner := bytes.TrimLeft(line, " \t"); bytes.IndexByte(inner, '\t') < 0 && bytes.ContainsAny(inner, separators) {
		line = inner // a tab that only indents is not the separator
	}
	for _, separator := range []byte(separators) {
		if bytes.IndexByte(line, separator) >= 0 {
			return cells{line, separator}
		}
	}
	return cells{line, ' '}
}

func (c *cells) more() bool { return len(c.rest) > 0 }

// next returns a cell without its padding and quotes.
func (c *cells) next() []byte {
	text := trimSpaces(c.rest)
	var quoted []byte
	from := 0
	if len(text) > 0 && (text[0] == '"' || text[0] == '\'') {
		if length := bytes.IndexByte(text[1:], text[0]); length >= 0 {
			quoted, from = text[1:1+length], length+2
		}
	}
	end := len(text)
	c.rest = nil
	if at := bytes.IndexByte(text[from:], c.separator); at >= 0 {
		end = from + at
		c.rest = text[end+1:]
	}
	cell := trimSpaces(text[:end])
	if from > 0 && len(cell) == from {
		return trimSpaces(quoted)
	}
	return cell
}

// all returns the cells that are left.
func (c cells) all() (all [][]byte) {
	for c.more() {
		all = append(all, c.next())
	}
	return all
}

// count returns the number of cells that are left.
func (c cells) count() (count int) {
	for ; c.more(); c.next() {
		count++
	}
	return count
}

func trimSpaces(text []byte) []byte {
	for len(text) > 0 && text[0] == ' ' {
		text = text[1:]
	}
	for len(text) > 0 && text[len(text)-1] == ' ' {
		text = text[:len(text)-1]
	}
	return text
}
