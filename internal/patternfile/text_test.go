package patternfile

import (
	"strings"
	"testing"
	"testing/iotest"

	"github.com/hopsweep/hopsweep/core/pattern"
)

const two = "1001 0011"

var goodTexts = []struct{ name, text, want string }{
	{"csv", "1,-1,-1,1\n-1,-1,1,1\n", two},
	{"zeros without a last newline", "1,0,0,1\n0,0,1,1", two},
	{"tsv", "1\t0\t0\t1\t\r\n0\t0\t1\t1\t\r\n", two},
	{"aligned", "   1  -1  -1   1\r  -1  -1   1   1\r", two},
	{"padded", "1 , -1,-1, 1\n-1,\t-1,\t1,\t1\n", two},
	{"indented by tabs", "\t1,0\n\t0,0\n", "10 00"},
	{"numbers", "1.000000e+00 -1.0 -1. +1\n-1E0 -1 1. 1.00\n", two},
	{"negative zero", "1,-0.0,0.,1\n0,0,1,1\n", two},
	{"bit strings", "1001\n0011\n", two},
	{"quoted bit strings", "bits\n\"1001\"\n'0011'\n", two},
	{"decimal commas", "1,0;0,0;0,0;1,0\n0,00;0,00;1,00;1,00;\n", two},
	{"quoted decimal commas", `"1,0","0,0","0,0","1,0"` + "\n" + `"0","0","1","1",""`, two},
	{"booleans", "TRUE,false,False,true\nFALSE,FALSE,TRUE,TRUE\n", two},
	{"comments and empty rows", "# 1,1,1,1\n\n1,0,0,1 % a # b\n,,,\n  % c\n0,0,1,1\t# d\n\x1a", two},
	{"titles", "sep=;\nPatterns for run 1;;;\nExported 2024-01-05\n;;;\na;b;c;d\n1;0;0;1\n0;0;1;1\n", two},
	{"Markdown fence", "```csv\n1001\n0011\n```\n", two},
	{"Latin-1 title", "Muster f\xfcr Lauf 1\n1001\n0011\n", two},
	{"empty first column", ",a,b,c,d\n,1,0,0,1\n,0,0,1,1\n", two},
	{"UTF-8 BOM", "\ufeff1001\n0011\n", two},
	{"UTF-16LE", "\xff\xfe1\x00\t\x000\x00\r\x00\n\x00", "10"},
	{"UTF-16BE", "\xfe\xff\x001\x00,\x22\x12\x001", "10"},
	{"typeset", "1\u00a0−1 –1 1\n−1 −1 1 1\n", two},
	{"pandas", ",0,1,2,3\n0,1,0,0,1\n1,0,0,1,1\n", two},
	{"pandas without index", "0,1,2,3\n1,0,0,1\n0,0,1,1\n", two},
	{"pandas with names", "\tneuron 0\tneuron 1\ncat\t1\t0\ndog\t0\t0\n", "10 00"},
	{"numbered from 1", "1,2,3,4\n1,0,0,1\n0,0,1,1\n", two},
	{"R write.csv", `"","V1","V2","V3","V4"` + "\n" + `"1",1,0,0,1` + "\n" + `"2",0,0,1,1`, two},
	{"R write.table", `"V1" "V2" "V3" "V4"` + "\n" + `"1" 1 0 0 1`, "1001"},
	{"NumPy print", "[[ 1. -1. -1.  1.]\n [-1. -1.  1.  1.]]\n", two},
	{"NumPy print, wrapped", "[[1 0\n  0 1]\n [0 0\n  1 1]]\n", two},
	{"NumPy repr", "array([[1, 0, 0, 1],\n       [0, 0, 1, 1]], dtype=int8)\n", two},
	{"Python", "x = np.array([\n\t[1, 0, 0, 1],  # a\n\t[0, 0, 1, 1],\n])\n", two},
	{"JSON", "[[true,false,false,true],[false,false,true,true]]", two},
	{"a list per line", "[1, 0, 0, 1]\n[0, 0, 1, 1]\n", two},
	{"MATLAB", "X = [1,0;1,0];", "10 10"},
	{"MATLAB on lines", "[1 0 0 1;\n 0 0 1 1\n]", two},
	{"one value", "-1", "0"},
	{"one neuron", "1\n0\n1\n", "1 0 1"},
}

var badTexts = []struct{ name, text, want string }{
	{"a number in Go's own syntax", "1,0,1\n1,0_1,0\n", `"0_1"`},
	{"empty", "", "no patterns"},
	{"only comments", "# a\n\n,,\n", "no patterns"},
	{"only words", "yes,no\nno,yes\n", `line 1: "yes,no" is not a pattern`},
	{"many words", strings.Repeat("yes,no\n", 200) + "1,0\n", `line 1: "yes,no" is not a pattern`},
	{"ragged", "\r\n1,1,1\r\n1,1\r\n", "line 3: the row has 2 values, but line 2 has 3"},
	{"lost leading zeros", "1001\n11\n", "line 2: the row has 2 values"},
	{"mixed rows", "1,1\n1,0\n1,-1\n", "line 3: this row and line 2 have both 0 and -1"},
	{"mixed row", "0,-1\n", "line 1: the row has both 0 and -1"},
	{"half", "1,1\n1,0.5\n", `line 2: value 2 is "0.5"`},
	{"two", "1,1,2\n1,1,1\n", `line 1: value 3 is "2"`},
	{"NaN", "NaN,NaN\n1,1\n", `line 1: value 1 is "NaN"`},
	{"NA", "NA,NA\n1,1\n", `line 1: value 1 is "NA"`},
	{"spreadsheet error", "1,1\n#N/A,1\n", `line 2: value 1 is "#N/A"`},
	{"spreadsheet error last", "1\t#REF!\n", `line 1: value 2 is "#REF!"`},
	{"gap", "1,,1\n1,1,\n", "line 1: value 2 is missing"},
	{"gap in tsv", "1\t\t1\n", "line 1: value 2 is missing"},
	{"gap first", ",1,1\n1,1,\n", "line 2: the row starts in another column"},
	{"typo in the first row", "l,-1,1\n1,1,1\n", `line 1: value 1 is "l"`},
	{"typos in the first row", "l,O,1\n1,1,1\n", "line 1: \"l,O,1\" could be a title or a mistyped pattern"},
	{"typo in a boolean", "Ture,False\nTrue,True\n", "line 1"},
	{"typo in a bit string", "O011\n1001\n", `line 1: value 1 is "O011"`},
	{"typos in a bit string", "OO11\n1001\n", "line 1"},
	{"typo in one neuron", "l\n1\n", "line 1"},
	{"label on the first row", "horse 0011\n1001\n", "line 1"},
	{"grouped bits", "01 00\n", `value 1 is "01"`},
	{"decimal commas alone", "1,000000e+00\n", `value 2 is "000000e+00"`},
	{"footer", "1,1\nTotal,2\n", `line 2: value 1 is "Total"`},
	{"short pandas header", "0,1,2\n1,0,1\n", "header=False"},
	{"shorter pandas header", "0,1\n1,-1\n", "header=False"},
	{"shorter pandas header and index", ",0,1\n0,1,1\n", "index=False"},
	{"index without a header", "0,1,1\n1,0,1\n2,1,0\n", "index=False"},
	{"named index", "id,a,b\n0,1,1\n1,0,1\n", `the column "id"`},
	{"class column", "x1,x2,digit\n0,1,1\n1,0,1\n", `the column "digit"`},
	{"last column empty", "a,b,c\n1,1,\n1,0,\n", "line 2: the row has 2 cells, but the header on line 1 has 3"},
	{"first column empty", "a,b,c\n,1,1\n,0,1\n", `the column "a" has no value`},
	{"first name missing", ",b,c\n1,1,0\n1,0,1\n", "looks like a value"},
	{"printed data frame", "   0  1  2  3\n0  1  0  0  1\n", "line 2: the row has 5 cells"},
	{"index without values", ",a,b\n0,1,1\n1,,\n", "line 3: the row has no values"},
	{"index and a short row", ",a,b\n0,1,\n", "line 2: the row has 2 cells"},
	{"shortened print", "[[1 0 ... 0 1]]", "shortened"},
	{"rows left out of a print", "[[1 0]\n ...\n [0 1]]", `"..." is between the rows`},
	{"wrapped or two rows", "[1 0\n 0 1]", "line 2: this is a new row to MATLAB"},
	{"unclosed", "[[1 0]\n [0 1]", "ends inside"},
	{"closed twice", "[1 0]]", "outside"},
	{"transposed", "[1 0; 1 1]'", "outside"},
	{"R print", "[1] 1 0 1\n", "outside"},
	{"three dimensions", "[[[1 0]]]", "3 dimensions"},
	{"UTF-16 without a BOM", "1\x00,\x000\x00", "UTF-8"},
	{"mat", "MATLAB 5.0 MAT-file, Platform", "writematrix"},
	{"xlsx", "PK\x03\x04\x14\x00", "CSV"},
}

func TestText(t *testing.T) {
	for _, test := range goodTexts {
		t.Run(test.name, func(t *testing.T) {
			wantSet(t, strings.NewReader(test.text), test.want)
			wantSet(t, iotest.OneByteReader(strings.NewReader(test.text)), test.want)
		})
	}
}

func TestTextErrors(t *testing.T) {
	for _, test := range badTexts {
		t.Run(test.name, func(t *testing.T) {
			wantError(t, strings.NewReader(test.text), test.want)
			wantError(t, iotest.OneByteReader(strings.NewReader(test.text)), test.want)
		})
	}
}

// No one wrong character may cost a row, or make a file of another shape.
func TestTypoNeverDropsARow(t *testing.T) {
	set, err := Read(strings.NewReader("10010\n00111\n11010\n"))
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range formats {
		text := string(spell(set, s))
		for at := range len(text) {
			for _, typo := range "lOx2.,; -\"" {
				changed := text[:at] + string(typo) + text[at+1:]
				if got, err := Read(strings.NewReader(changed)); err == nil && (got.M != set.M || got.N != set.N) {
					t.Errorf("%q read as %s", changed, show(got))
				}
			}
		}
	}
}

// Work that grew as the square of the lines would not end.
func TestManyBlankLinesInAnArray(t *testing.T) {
	wantSet(t, strings.NewReader("[\n"+strings.Repeat("\t\t\t\t\t\t\t\n", 1<<20)+"1 0]"), "10")
}

func TestLimits(t *testing.T) {
	wantError(t, strings.NewReader(strings.Repeat("1", pattern.MaxNeurons+1)), "at most 16777216 neurons")
	full := table{set: &pattern.Set{N: 1, M: pattern.MaxPatterns}}
	if err := full.addRow([]byte("1")); err == nil || !strings.Contains(err.Error(), "at most 4194304 patterns") {
		t.Errorf("got %v, want the limit", err)
	}
}
