package patternfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hopsweep/hopsweep/core/pattern"
)

// maxLine has room for the longest pattern in NumPy's default 26 bytes a value.
const maxLine = 32 * pattern.MaxNeurons

var (
	errBinary = errors.New("this is not text or .npy: export the patterns as CSV (UTF-8), or with numpy.save")

	// lookalikes are what word processors and typeset tables put for a minus or a space.
	lookalikes = [][2]string{{"\u2212", "-"}, {"\u2013", "-"}, {"\u00a0", " "}, {"\u202f", " "}}

	// sheetError matches #N/A, #REF! and the like, which are lost values and not comments.
	sheetError = regexp.MustCompile(`^#(N/A|NV\b|[A-Z/0]+[!?]|###+[,;\t])`)
)

func readText(r io.Reader) (*pattern.Set, error) {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(make([]byte, bufferSize), maxLine)
	lines.Split(lineSplitter())
	var t table
	var printed *printedArray
	for t.line = 1; lines.Scan(); t.line++ {
		if bytes.IndexByte(lines.Bytes(), 0) >= 0 {
			return nil, errBinary
		}
		line := clean(lines.Bytes())
		if t.set == nil && printed == nil {
			printed, line = openArray(line)
		}
		var err error
		switch {
		case printed != nil:
			err = printed.add(&t, line)
		case isBlank(line):
		case t.set == nil && isTitle(line):
			err = t.addTitle(line)
		default:
			err = t.addRow(line)
		}
		if err != nil {
			return nil, err
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, t.errorf("the line is too long: %w", errNeurons)
	case err != nil:
		return nil, err
	case printed != nil && printed.depth > 0:
		return nil, errors.New("the file ends inside [ ]: copy the whole array")
	case t.set == nil:
		return nil, t.noRows()
	}
	return t.set, nil
}

// lineSplitter splits at LF, CRLF or CR. It remembers how far it has searched, because a Scanner
// offers a long line again after every read.
func lineSplitter() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		for searched < len(data) {
			window := data[searched:min(searched+256, len(data))] // or a search for the absent ending would run on
			end := min(uint(bytes.IndexByte(window, '\n')), uint(bytes.IndexByte(window, '\r')))
			if int(end) < 0 {
				searched += len(window)
				continue
			}
			searched += int(end)
			line, rest := data[:searched], data[searched:]
			if string(rest) == "\r" && !atEOF {
				return 0, nil, nil
			}
			searched = 0
			if bytes.HasPrefix(rest, []byte("\r\n")) {
				return len(line) + 2, line, nil
			}
			return len(line) + 1, line, nil
		}
		if atEOF && len(data) > 0 {
			searched = 0
			return len(data), data, nil
		}
		return 0, nil, nil
	}
}

// clean returns a line without its comment, and with plain minus signs and spaces.
func clean(line []byte) []byte {
	if string(bytes.TrimRight(line, "abcdefghijklmnopqrstuvwxyz")) == "```" { // pasted from Markdown
		return nil
	}
	for _, pair := range lookalikes {
		if bytes.Contains(line, []byte(pair[0])) {
			line = bytes.ReplaceAll(line, []byte(pair[0]), []byte(pair[1]))
		}
	}
	for _, mark := range []byte("#%") {
		at := bytes.IndexByte(line, mark)
		if (at == 0 || at > 0 && (line[at-1] == ' ' || line[at-1] == '\t')) && !sheetError.Match(line[at:]) {
			line = line[:at]
		}
	}
	return bytes.Trim(line, " ")
}

// isBlank reports whether a line has only empty cells, or the Ctrl-Z that ends a DOS file.
func isBlank(line []byte) bool { return len(bytes.TrimLeft(line, separators+"\"\x1a")) == 0 }

// clip shortens a file's text for a message.
func clip(text []byte) string {
	if len(text) > 40 {
		return fmt.Sprintf("%.40s...", text)
	}
	return string(text)
}
