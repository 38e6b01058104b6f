// Package spec turns flags and spec files into the Spec message, and that into a sweep.
package spec

import (
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/core/trial"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

const defaultSeed = 1

// Grid returns the grid of a spec, whose patterns have been read into file.
func Grid(s *pb.Spec, file *pattern.File) sweep.Grid {
	g := sweep.Grid{Patterns: file, Seed: defaultSeed}
	if s.Seed != nil {
		g.Seed = s.GetSeed()
	}
	for i := range sweep.Parameters {
		p := &sweep.Parameters[i]
		*p.Field(&g) = s.ProtoReflect().Get(field(p.Name)).String()
	}
	return g
}

// OfPoint returns the spec that has one point.
func OfPoint(point *trial.Point) *pb.Spec {
	g, s := (&sweep.Point{Point: *point}).Grid(), &pb.Spec{Seed: new(point.Seed)}
	for i := range sweep.Parameters {
		p := &sweep.Parameters[i]
		s.ProtoReflect().Set(field(p.Name), protoreflect.ValueOfString(*p.Field(&g)))
	}
	if point.Patterns != nil {
		s.PatternsDigest = point.Patterns.Digest
	}
	return s
}
