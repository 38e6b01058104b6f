package spec

import (
	"encoding/json"
	"math/big"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// modest matches a decimal that math/big can hold.
var modest = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?0*\d{1,4})?$`)

// FuzzNumber holds the flags that take one number against math/big.
func FuzzNumber(f *testing.F) {
	for _, text := range []string{"1e6", "18446744073709551615", "18446744073709551616", "0.25", ".5", "1.50e1", "-0", "1e999999999", "1,000", "1,2,3", "1:5", "10 000", "0_2", "0x1p-2", "NaN", "Infinity", "0.1,0.2"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var s pb.Spec
		whole, float := set(&s, "seed", text) == nil, set(&s, "target", text) == nil
		if text = strings.TrimSpace(text); !modest.MatchString(text) {
			if huge := modest.MatchString(strings.TrimRight(text, "0123456789") + "0"); (whole || float) && !huge {
				t.Fatalf("%q gives %v", text, &s)
			}
			return
		}
		want, _ := new(big.Rat).SetString(text)
		nearest, _ := want.Float64()
		if whole && new(big.Rat).SetUint64(s.GetSeed()).Cmp(want) != 0 || float && s.GetTarget() != nearest {
			t.Fatalf("%q gives %v", text, &s)
		}
		if !whole && want.IsInt() && want.Num().IsUint64() && text == want.RatString() {
			t.Fatalf("%q is refused as a seed", text)
		}
	})
}

// FuzzFile checks that a spec means the same with Windows line endings, and when it is written out as JSON.
func FuzzFile(f *testing.F) {
	paths, _ := filepath.Glob("../../examples/*.yaml")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Add(`{"n": [100, 2e2], "Max-Steps": 5, "seed": 18446744073709551615, "precision": 0.1}`)
	f.Add("---\nn: &a 10\nm: *a\n--noise:\n  - 0\n  - '0.1'\n...\n---\n")
	f.Add("n: &a [1,1,1,1,1,1,1,1]\nm: &b [*a,*a,*a,*a,*a,*a,*a,*a]\nload: &c [*b,*b,*b,*b,*b,*b,*b,*b]\nnoise: &d [*d,*c]")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := read(strings.NewReader(text))
		if err != nil {
			return
		}
		values := map[protoreflect.Name]string{}
		for field, value := range s.ProtoReflect().Range {
			if values[field.Name()] = value.String(); len(value.String()) > 3*len(text)+20 {
				t.Fatalf("%q has grown to %v", text, s)
			}
		}
		var others []string
		if asJSON, _ := json.Marshal(values); !strings.ContainsFunc(string(asJSON), func(r rune) bool { return r > '~' }) { // which YAML may take for a line's end
			others = append(others, string(asJSON))
		}
		if utf8.ValidString(text) && !strings.ContainsAny(text, "\r\ufeff") {
			others = append(others, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
		}
		for _, other := range others {
			if again, err := read(strings.NewReader(other)); err != nil || !proto.Equal(again, s) {
				t.Fatalf("%q gives %v, but %q gives %v, %v", text, s, other, again, err)
			}
		}
	})
}
