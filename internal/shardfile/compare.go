package shardfile

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hopsweep/hopsweep/internal/spec"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// resolvesTo reports whether a spec is that of a sweep, though perhaps typed in another way.
func resolvesTo(s *pb.Spec, sw *spec.Sweep) bool {
	if proto.Equal(s, sw.Spec) {
		return true
	}
	other, _, err := spec.Resolve("", s, sw.File)
	return err == nil && s.GetPatternsDigest() == sw.Spec.GetPatternsDigest() && other.Fingerprint() == sw.Fingerprint()
}

// differences words the settings in which two specs differ, as each has them.
func differences(a, b *pb.Spec) (ofA, ofB string) {
	var as, bs []string
	fields := a.ProtoReflect().Descriptor().Fields()
	for i := range fields.Len() {
		if inA, inB := setting(a, fields.Get(i)), setting(b, fields.Get(i)); inA != inB {
			as, bs = append(as, inA), append(bs, inB)
		}
	}
	return strings.Join(as, ", "), strings.Join(bs, ", ")
}

func setting(s *pb.Spec, field protoreflect.FieldDescriptor) string {
	name := spec.FlagName(string(field.Name()))
	if !s.ProtoReflect().Has(field) {
		return name + " not given"
	}
	return fmt.Sprintf("%s %q", name, s.ProtoReflect().Get(field).String())
}
