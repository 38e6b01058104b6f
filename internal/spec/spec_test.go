package spec

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hopsweep/hopsweep/core/sweep"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func TestTheMessagesMatchCore(t *testing.T) {
	var want []string
	row := (*pb.Row)(nil).ProtoReflect().Descriptor().Fields()
	for i, p := range sweep.Parameters {
		if want = append(want, p.Name); row.Get(i).Name() != protoreflect.Name(p.Name) {
			t.Errorf("column %d is %s, want %s", i, row.Get(i).Name(), p.Name)
		}
	}
	if want = append(want, "patterns", "seed", "trials", "min_failures", "precision", "search", "measure", "target"); !slices.Equal(Names(), want) {
		t.Errorf("a spec has %v, want %v", Names(), want)
	}
}

func TestAliases(t *testing.T) {
	for text, want := range map[string]string{
		"n: &m 50\n*m : 3":      `no key "50"`,
		"n: &a [1, 2]\nm: [*a]": "m must be a value",
		"n: &a [1, *a]":         "n must be a value",
	} {
		if _, err := read(strings.NewReader(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
	if s, err := read(strings.NewReader("n: &a [1, 2]\nm: *a")); err != nil || s.GetM() != "1,2" {
		t.Errorf("got %v, %v", s, err)
	}
}

func TestJSONNamesAreTheFieldNames(t *testing.T) {
	pb.Commented().RangeFiles(func(file protoreflect.FileDescriptor) bool {
		for m := range file.Messages().Len() {
			fields := file.Messages().Get(m).Fields()
			for i := range fields.Len() {
				if f := fields.Get(i); f.JSONName() != string(f.Name()) {
					t.Errorf("%s is %s in JSON", f.FullName(), f.JSONName())
				}
			}
		}
		return true
	})
}

// No flag takes it, but the API does.
func TestAPrecisionThatIsNoNumberIsRefused(t *testing.T) {
	_, _, err := Resolve("", &pb.Spec{N: "9", M: "1", Precision: new(math.NaN())}, nil)
	if err == nil || !strings.Contains(err.Error(), "precision is NaN") {
		t.Errorf("the error is %v", err)
	}
}
