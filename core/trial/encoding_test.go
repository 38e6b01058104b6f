package trial

import (
	"bytes"
	"math"
	"testing"
)

// FuzzTally checks that what is read is written back as it was, or shorter, and that its length matters.
func FuzzTally(f *testing.F) {
	empty := new(Tally).Append(nil)
	f.Add(empty)
	f.Add((&Tally{Trials: 300, Steps: math.MaxUint64, Margins: math.MinInt64, LeastCorrects: -1}).Append(nil))
	f.Add(append([]byte{TallyLayout, 0x80}, empty[1:]...)) // a zero in two bytes
	f.Fuzz(func(t *testing.T, data []byte) {
		var tally, again Tally
		if tally.UnmarshalBinary(data) != nil {
			return
		}
		shortest := tally.Append(nil)
		if err := again.UnmarshalBinary(shortest); err != nil || again != tally || len(shortest) >= len(data) && !bytes.Equal(shortest, data) {
			t.Fatalf("%x gives %+v, and then %x and %+v, %v", data, tally, shortest, again, err)
		}
		if again.UnmarshalBinary(data[:len(data)-1]) == nil || again.UnmarshalBinary(append(shortest, 0)) == nil {
			t.Fatalf("%x passes with a byte less or more", data)
		}
	})
}
