package spec

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/internal/number"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// set gives a field the text of a flag or of a key.
func set(s *pb.Spec, name, text string) error {
	f, text := field(name), strings.TrimSpace(text)
	if s.ProtoReflect().Has(f) {
		return fmt.Errorf("%s is given twice: give it once, with any list joined by commas", name)
	}
	if text == "" { // as from a shell variable that was never set
		return fmt.Errorf("%s is empty: give it a value, or leave it out", name)
	}
	if f.Kind() == protoreflect.StringKind {
		s.ProtoReflect().Set(f, protoreflect.ValueOfString(text))
		return nil
	}
	if f.Kind() == protoreflect.Uint64Kind {
		var parsed pb.Spec // protojson reads 1e6 as a whole number, exactly
		if _, ok := number.Parse(text); !ok || protojson.Unmarshal(fmt.Appendf(nil, "{%q: %q}", name, text), &parsed) != nil {
			return fmt.Errorf("%s must be one whole number from 0 to %d, such as 1000 or 1e6", name, uint64(math.MaxUint64))
		}
		proto.Merge(s, &parsed)
		return nil
	}
	x, ok := number.Parse(text)
	if !ok {
		return fmt.Errorf("%s must be one number, such as 0.1", name)
	}
	s.ProtoReflect().Set(f, protoreflect.ValueOfFloat64(x))
	return nil
}

// Override lays the flags over a file's spec. A flag also replaces a key that says the same thing in another way.
func Override(file, flags *pb.Spec) {
	if flags.GetM()+flags.GetLoad() != "" {
		file.M, file.Load = "", ""
	}
	if flags.GetNoise()+flags.GetFlips() != "" {
		file.Noise, file.Flips = "", ""
	}
	if flags.GetTheta()+flags.GetThetaSchedule() != "" {
		file.Theta, file.ThetaSchedule = "", ""
	}
	if flags.GetCode() != "" && slices.Contains(strings.Split(file.GetCode(), ","), pattern.FileCode) && flags.GetCode() != pattern.FileCode {
		file.Patterns = ""
	}
	proto.Merge(file, flags)
}
