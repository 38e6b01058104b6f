package trial

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// counts lists a tally's integers in the order of layout 1.
func (t *Tally) counts() [15]*uint64 {
	f, b := &t.Failures, &t.BitErrors
	return [...]*uint64{
		&t.Trials, &t.Probes, &t.Cycled, &t.Unsettled, &t.Steps,
		&f.Sum, &f.Squares.High, &f.Squares.Low, &f.Some, &f.Full,
		&b.Sum, &b.Squares.High, &b.Squares.Low, &b.Some, &b.Full,
	}
}

// Append appends the tally's encoding: a byte for its layout, then each count as a varint.
func (t *Tally) Append(data []byte) []byte {
	data = append(data, TallyLayout)
	for _, count := range t.counts() {
		data = binary.AppendUvarint(data, *count)
	}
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
	for _, count := range t.counts() {
		value, size := binary.Uvarint(data)
		if size <= 0 {
			return errDamaged
		}
		*count, data = value, data[size:]
	}
	if len(data) > 0 {
		return errDamaged
	}
	return nil
}
