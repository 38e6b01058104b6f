package patternfile

import (
	"bufio"
	"io"

	"github.com/hopsweep/hopsweep/core/pattern"
)

// Write writes a line for each pattern, as 1,-1,...
func Write(w io.Writer, set *pattern.Set) error {
	out := bufio.NewWriterSize(w, bufferSize)
	line := make([]byte, len("-1,")*set.N)
	for p := range set.M {
		row, end := set.Row(p), 0
		for i := range set.N {
			// For +1 the digit overwrites the sign: a branch would be mispredicted half the time.
			line[end] = '-'
			end += 1 - int(row.Bit(i))
			line[end], line[end+1] = '1', ','
			end += 2
		}
		line[end-1] = '\n'
		if _, err := out.Write(line[:end]); err != nil {
			return err
		}
	}
	return out.Flush()
}
