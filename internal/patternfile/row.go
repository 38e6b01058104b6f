package patternfile

import (
	"bytes"
	"encoding/binary"
)

// readRow fills t.row, and returns the number of empty cells before it.
func (t *table) readRow(c cells) (indent int, err error) {
	t.row.words, t.row.n = t.row.words[:0], 0
	var known [2]spelling // of a resting and of a firing neuron
	gap := false
	for c.more() {
		before := c.rest
		cell := c.next()
		v := parseValue(cell)
		switch {
		case len(cell) == 0 && t.row.n == 0 && !t.indexed:
			indent++
		case len(cell) == 0:
			gap = true
		case gap:
			return 0, t.errorf("value %d is missing: fill in the empty cell", t.row.n+1)
		case v != invalid:
			t.row.push(v)
			known[v/plus] = newSpelling(before[:len(before)-len(c.rest)], v)
			c.rest = t.row.pushKnown(c.rest, &known)
		case t.row.n == 0 && !c.more() && isBitString(cell):
			for _, digit := range cell {
				t.row.push(zero << (digit & 1 * 2))
			}
		default:
			return 0, t.valueError(cell)
		}
	}
	return indent, nil
}

// A spelling is the text of a cell that has been parsed, with its padding and its separator.
type spelling struct {
	text       []byte
	value      value
	head, mask uint64 // the first 8 bytes of text, and which of them exist
}

func newSpelling(text []byte, v value) spelling {
	var head [8]byte
	length := copy(head[:], text)
	return spelling{text, v, binary.LittleEndian.Uint64(head[:]), 1<<(8*length) - 1}
}

// pushKnown takes the cells that repeat a known spelling, and returns the rest. A program spells each
// value in one way, so this reads nearly all of a large file, and without a branch on the value.
func (l *bitList) pushKnown(text []byte, known *[2]spelling) []byte {
	for len(text) >= 8 {
		head := binary.LittleEndian.Uint64(text)
		s := &known[one(head&known[1].mask == known[1].head)&one(known[1].mask != 0)]
		if s.mask == 0 || head&s.mask != s.head || len(s.text) > 8 && !bytes.HasPrefix(text, s.text) {
			break
		}
		l.push(s.value)
		text = text[len(s.text):]
	}
	return text
}
