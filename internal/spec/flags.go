package spec

import (
	"strings"

	"github.com/spf13/pflag"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// AddFlags adds flags that set these fields of s. Their help is the fields' comments.
func AddFlags(flags *pflag.FlagSet, s *pb.Spec, names ...string) {
	for _, name := range names {
		commented, err := pb.Commented().FindDescriptorByName(field(name).FullName())
		if err != nil {
			panic(err) // scripts/generate writes both descriptors
		}
		help := commented.ParentFile().SourceLocations().ByDescriptor(commented).LeadingComments
		if flag := flags.VarPF(flagValue{s, name}, FlagName(name), "", strings.Join(strings.Fields(help), " ")); name == "winners" {
			flag.NoOptDefVal = "true"
		}
	}
}

type flagValue struct {
	spec *pb.Spec
	name string
}

func (v flagValue) String() string { return "" }

func (v flagValue) Type() string {
	switch {
	case v.name == "patterns":
		return "file"
	case field(v.name).Kind() == protoreflect.StringKind:
		return "value"
	}
	return "number"
}

func (v flagValue) Set(text string) error { return set(v.spec, v.name, text) }
