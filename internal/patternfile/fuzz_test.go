package patternfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// FuzzText checks that what is read survives a round trip, and depends on neither the line ending nor the encoding.
func FuzzText(f *testing.F) {
	for _, test := range slices.Concat(goodTexts, badTexts) {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		set, err := Read(strings.NewReader(text))
		if err != nil {
			return
		}
		var written strings.Builder
		if err := Write(&written, set); err != nil {
			t.Fatal(err)
		}
		files := []string{written.String()}
		if utf8.ValidString(text) && !strings.HasPrefix(text, "\ufeff") {
			text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
			wide, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
			files = append(files, wide, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r")+"\r")
		}
		for _, file := range files {
			if again, err := Read(iotest.HalfReader(strings.NewReader(file))); err != nil || !equal(again, set) {
				t.Fatalf("%q gives %s, but %q does not: %v", text, show(set), file, err)
			}
		}
	})
}

// FuzzSpelling writes a set in a mixture of the documented spellings, which must read as that set.
func FuzzSpelling(f *testing.F) {
	f.Add(uint8(5), uint8(3), []byte{})
	f.Add(uint8(70), uint8(2), []byte("any bytes choose the separator, the line ending, and then each cell"))
	f.Fuzz(func(t *testing.T, n, m uint8, choices []byte) {
		pick := func(texts ...string) (text string) {
			if len(choices) == 0 {
				return texts[0]
			}
			text, choices = texts[int(choices[0])%len(texts)], choices[1:]
			return text
		}
		set := randomSet(rand.New(rand.NewPCG(uint64(n), uint64(m))), 2+int(n%80), 1+int(m%4))
		separator, ending := pick(",", ";", "\t", "|", " ", ", ", " ; ", "  ", " | "), pick("\n", "\r\n", "\r")
		spellings := [2][]string{{"-1", "-1.0", "-1.", "−1", "-1.000000e+00", "-1.000000e-00"}, {"1", "+1", "1.0", "1.000000e+00", "1.000000", "True"}}
		if pick("signs", "bits") == "bits" {
			spellings[0] = []string{"0", "0.0", "-0", "0.000000e+00", "FALSE"}
		}
		if strings.ContainsAny(separator, ";\t|") {
			spellings[1] = append(spellings[1], "1,0")
		}
		text := pick("", "\ufeff") + pick("", "# a comment"+ending, ending)
		for p := range set.M {
			cells := make([]string, set.N)
			for i := range cells {
				cells[i] = fmt.Sprintf(pick("%s", "%s", " %s", `"%s"`, "'%s'"), pick(spellings[set.Row(p).Bit(i)]...))
			}
			if p == 0 { // or it could be the only one in quotes, as R writes a label
				cells[0] = strings.Trim(cells[0], `"`)
			}
			text += strings.Join(cells, separator) + pick("", separator, " % a comment") + pick(ending, ending+ending)
		}
		wantSet(t, strings.NewReader(text), show(set))
		if t.Failed() {
			t.Logf("the file is %q", text)
		}
	})
}

// FuzzNpy checks that memory follows the file and not its header, and that an array that is read has a neuron for each element.
func FuzzNpy(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.npy")
	for _, path := range paths {
		f.Add(fixture(f, filepath.Base(path)))
	}
	f.Add([]byte(boolHeader("False", "(4194304, 16777216), ") + "\x01"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if !bytes.HasPrefix(file, []byte("\x93NUMPY")) {
			return
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		set, err := Read(bytes.NewReader(file))
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20+100*uint64(len(file)) {
			t.Fatalf("%d bytes took %d", len(file), used)
		}
		if err != nil {
			return
		}
		start := 8 + 2*int(file[6]) + int(binary.LittleEndian.Uint16(file[8:]))
		header, data := string(file[:start]), file[start:]
		shape := regexp.MustCompile(fmt.Sprintf(`'shape': \D*(0*%d\D+)?0*%d[^\d}]*}`, set.M, set.N))
		if !shape.MatchString(header) || len(data)%(set.N*set.M) != 0 {
			t.Fatalf("%q is read as %d × %d", file, set.M, set.N)
		}
		size := len(data) / (set.N * set.M)
		for k := range set.N * set.M {
			p, i := k/set.N, k%set.N
			if strings.Contains(header, "'fortran_order': True") {
				p, i = k%set.M, k/set.M
			}
			element := bytes.Clone(data[k*size:][:size])
			if strings.Contains(header, "'descr': '>") {
				slices.Reverse(element)
			}
			// In every dtype the top bit is the sign, and 1 is the only value that is positive.
			if fires := element[size-1] < 0x80 && slices.Max(element) > 0; fires != (set.Row(p).Bit(i) == 1) {
				t.Fatalf("element %d of %q is misread", k, file)
			}
		}
	})
}
