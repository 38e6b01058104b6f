package spec

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// Names returns the fields that flags and spec files can set.
func Names() (names []string) {
	fields := (*pb.Spec)(nil).ProtoReflect().Descriptor().Fields()
	for i := range fields.Len() {
		if name := string(fields.Get(i).Name()); name != "patterns_digest" {
			names = append(names, name)
		}
	}
	return names
}

func field(name string) protoreflect.FieldDescriptor {
	return (*pb.Spec)(nil).ProtoReflect().Descriptor().Fields().ByName(protoreflect.Name(name))
}

// FlagName returns the flag of a field.
func FlagName(name string) string { return strings.ReplaceAll(name, "_", "-") }

var underscores = strings.NewReplacer("-", "_", " ", "_")

// FieldName returns the field or column that a user means by a name such as "Max-Steps". It undoes [FlagName].
func FieldName(typed string) string {
	return underscores.Replace(strings.ToLower(strings.TrimSpace(typed)))
}

// Suggest names the one of some words that was probably meant, or else all of them.
func Suggest(typed string, words []string) string {
	distance := func(word string) int { return levenshtein.ComputeDistance(typed[:min(len(typed), 50)], word) }
	nearest := slices.MinFunc(words, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= min(2, len(nearest)/2) {
		return "did you mean " + nearest + "?"
	}
	return "use one of " + strings.Join(words, ", ")
}
