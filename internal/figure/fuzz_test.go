package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/hopsweep/hopsweep/internal/report"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

// awkward numbers are at the ends of what a file may hold, or all but equal.
var awkward = []float64{0, 1, -1, 2, 0.5, 0.1, 0.1 + 1e-16, 1 - 1e-9, 1e-60, 1e-280, 1e-300, 5e-324, -5e-324, 1e9, 1<<32 - 1, 1e19, -1e19, 1e300}

// edit puts an awkward number in a cell, or empties it.
func edit(row *pb.Row, cell, choice byte) {
	message := row.ProtoReflect()
	var filled []protoreflect.FieldDescriptor
	for i := range message.Descriptor().Fields().Len() {
		if f := message.Descriptor().Fields().Get(i); message.Has(f) && !f.IsList() {
			filled = append(filled, f)
		}
	}
	if len(filled) == 0 {
		return
	}
	f, x := filled[int(cell)%len(filled)], awkward[int(choice)%len(awkward)]
	var cells pb.Row
	if message.Clear(f); choice < 200 && protojson.Unmarshal(fmt.Appendf(nil, `{"%s": "%v"}`, f.Name(), x), &cells) == nil {
		message.Set(f, cells.ProtoReflect().Get(f))
	}
}

// FuzzPlot edits the cells of a file, by three bytes each. What the reader then takes must be refused or drawn, on sound axes.
func FuzzPlot(f *testing.F) {
	logs := append([]string{""}, Logs...)
	for _, seed := range []struct{ file, y string }{
		{"n,load,per,per_lo,per_hi,theory,theory_of\n100,0.1,0,0,0.03,0.001,per\n100,0.2,0.01,0.005,0.02,0.02,per\n100,0.4,1,0.9,1,,\n", ""},
		{"family,diagonal,mean_steps,done\ngold,0.5,3,true\nrandom,zero,4,false\ngold,-1,5,true\n", "mean_steps"},
		{"load,noise,per,per_hi\n0.1,0,0,0.03\n0.1,0.1,0.2,0.3\n0.2,0,0.5,0.6\n0.2,0.1,1,1\n", "noise"},
		{"n,m,activity,rule,flips,theta,trials,bad_networks\n100,5,0.1,covariance,2,0.3,10,1\n100,9,0.1,willshaw,4,0.65,10,9\n", "bad_networks"},
		{"n,load,search,outcome,load_lo,load_hi,limit,limit_lo,limit_hi,limit_slope\n100,0.2,capacity,crosses,0.1,0.3,0.1,0.09,0.11,1\n400,0.15,capacity,crosses,0.1,0.2,0.1,0.09,0.11,1\n", ""},
		{"n,m,noise,search,outcome,noise_lo,noise_hi,under_again\n100,5,0.2,tolerance,crosses twice,0.1,0.3,0.9\n100,9,,tolerance,starts above,,0,\n", "flips"},
		{"load,noise,per,per_hi\n0.1,0,0,5e-324\n0.1,1e-280,0.2,0.3\n", "noise"},
		{`[{"m": 1, "overlap_histogram": [0, 1, 9]}, {"m": 2, "overlap_histogram": [0]}]`, "overlap_histogram"},
	} {
		for log := range logs {
			f.Add(seed.file, []byte{}, "", seed.y, uint8(log))
		}
	}
	f.Fuzz(func(t *testing.T, file string, edits []byte, x, y string, log uint8) {
		rows, err := report.ReadRows(strings.NewReader(file))
		if err != nil {
			return
		}
		for e := range slices.Chunk(edits[:len(edits)/3*3], 3) {
			edit(rows[int(e[0])%len(rows)], e[1], e[2])
		}
		file = protojson.Format(&pb.GetResultsResponse{Rows: rows})
		if rows, err = report.ReadRows(strings.NewReader(file)); err != nil || strings.Contains(file, "NaN") || strings.Contains(file, "Inf") {
			return
		}
		figure, err := OfRows(rows, Options{X: x, Y: y, Log: logs[int(log)%len(logs)]})
		if err != nil {
			return
		}
		defer func() {
			if t.Failed() {
				t.Log(rows)
			}
		}()
		for _, p := range figure.panels {
			for _, a := range []*axis{p.x, p.y, figure.colors} {
				if a == nil {
					continue
				}
				if low, high := a.ends(); !(low < high) || math.IsInf(high-low, 0) || a.log && low <= 0 {
					t.Fatalf("the axis of %s goes from %g to %g", a.label, low, high)
				}
			}
		}
		svgText(t, figure)
	})
}

// These are the chances of a wrong bit that theory gives for two patterns.
func TestRatesAtTheEndOfFloats(t *testing.T) {
	for _, c := range []struct{ rows, log, want string }{
		{"10,0.00098\n1000,9.3e-302\n1070,8e-323", "y", "Not drawn: 2 points between 0 and 1e−290."},
		{"10,0.00098\n950,1.1e-286", "y", "−266"},
		{"200,6.2e-61\n202,1.6e-61", "none", "4e−61"},
		{"1074,5e-324\n1075,0", "none", "0.5"},
	} {
		rows, err := report.ReadRows(strings.NewReader("n,theory\n" + c.rows))
		must(t, err)
		says(t, svgText(t, drawn(t, rows, Options{Y: "theory", Log: c.log})), c.want)
	}
}
