package spec_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/internal/report"
	"github.com/hopsweep/hopsweep/internal/schedule"
	"github.com/hopsweep/hopsweep/internal/spec"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func TestFiltersThatAreRefused(t *testing.T) {
	for want, lists := range map[string]map[string]string{
		"values that rows show": {"theta": "0,auto"},
		"1000000 values in all": {"m": "1:2", "n": "1:999999"},
	} {
		if _, err := spec.NewFilter(lists); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v gives %v, want %s", lists, err, want)
		}
	}
}

// long matches the numbers with which a range may take seconds to go through.
var long = regexp.MustCompile(`[\d.]{5}|[eE]`)

// FuzzFilter checks that a list which makes some points passes them all, as points and as rows, and passes no other value.
func FuzzFilter(f *testing.F) {
	for _, filter := range []string{
		"load=0.1:0.3:0.1", "noise=.10,1e-1", "m=5:9", "diagonal=0,KEEP,0.50", "theta=auto", "probes=all", "theta_schedule=.5/0", "update=Sync",
		"theta=0.1449999999999999999999", "code=bch:02", "winners=false", "done=true",
	} {
		f.Add(filter)
	}
	f.Fuzz(func(t *testing.T, text string) {
		key, list, _ := strings.Cut(text, "=")
		if strings.Contains(list, ":") && long.MatchString(list) {
			return
		}
		filter, err := spec.NewFilter(map[string]string{key: list})
		if err != nil || key == "done" {
			return
		}
		s := &pb.Spec{}
		s.ProtoReflect().Set(s.ProtoReflect().Descriptor().Fields().ByName(protoreflect.Name(key)), protoreflect.ValueOfString(list))
		base := &pb.Spec{N: "31", M: "3"}
		spec.Override(base, s)
		points, _, err := spec.Grid(base, nil).Expand()
		if err != nil {
			return
		}
		for _, p := range points[:min(len(points), 100)] {
			if row := report.NewRow(&p, &schedule.Outcome{}); !filter.Point(&p) || !filter.Row(row) {
				t.Fatalf("%s does not pass both the point and the row of %v", text, row)
			}
		}
		others, _, _ := sweep.Grid{N: "64", M: "7", Noise: "0.3", Diagonal: "0.7", Theta: "0.7", Update: "shuffled"}.Expand()
		row := report.NewRow(&others[0], &schedule.Outcome{})
		listed := slices.ContainsFunc(points, func(p sweep.Point) bool { return report.NewRow(&p, &schedule.Outcome{}).Text(key) == row.Text(key) })
		if filter.Point(&others[0]) != listed || filter.Row(row) != listed {
			t.Fatalf("%s is wrong about %v", text, row)
		}
	})
}
