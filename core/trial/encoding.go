package trial

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// each visits a tally's integers in the order of layout 1.
func (t *Tally) each(unsigned func(*uint64), signed func(*int64)) {
	for _, sum := range t.sums() {
		unsigned(sum)
	}
	for _, c := range [...]*Count{&t.Failures, &t.BitErrors} {
		for _, part := range [...]*uint64{&c.Sum, &c.Squares.High, &c.Squares.Low, &c.Some, &c.Full} {
			unsigned(part)
		}
	}
	for bin := range t.Overlaps {
		unsigned(&t.Overlaps[bin])
	}
	for i := range t.FirstFailed {
		unsigned(&t.FirstFailed[i].Trial)
		unsigned(&t.FirstFailed[i].Probe)
	}
	signed(&t.Margins)
	signed(&t.LeastMargin)
	signed(&t.LeastCorrects)
}

// Append appends the tally's encoding: a byte for its layout, then each count as a varint.
func (t *Tally) Append(data []byte) []byte {
	data = append(data, TallyLayout)
	t.each(func(x *uint64) { data = binary.AppendUvarint(data, *x) }, func(x *int64) { data = binary.AppendVarint(data, *x) })
	return data
}

var errDamaged = errors.New("a tally is damaged")

// UnmarshalBinary reads what Append wrote.
func (t *Tally) UnmarshalBinary(data []byte) error {
	if len(data) == 0 {
		return errDamaged
	}
	if data[0] != TallyLayout {
		return fmt.Errorf("a tally has layout %d, and this version of hopsweep has %d", data[0], TallyLayout)
	}
	data = data[1:]
	size, whole := 0, true
	advance := func() { data, whole = data[max(size, 0):], whole && size > 0 }
	t.each(func(x *uint64) { *x, size = binary.Uvarint(data); advance() }, func(x *int64) { *x, size = binary.Varint(data); advance() })
	if !whole || len(data) > 0 {
		return errDamaged
	}
	return nil
}
