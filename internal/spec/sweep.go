package spec

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"strings"

	"github.com/hopsweep/hopsweep/core/pattern"
	"github.com/hopsweep/hopsweep/core/stats"
	"github.com/hopsweep/hopsweep/core/sweep"
	"github.com/hopsweep/hopsweep/internal/schedule"
	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

const (
	defaultTrials   = 100
	defaultTarget   = 0.5
	searchPrecision = 0.01
	maxTrials       = 1_000_000_000_000_000
)

// A Sweep is one with what it was made from.
type Sweep struct {
	schedule.Sweep
	Spec *pb.Spec
	File *pattern.File // if the spec has patterns
}

// Fingerprint is the same for sweeps that want the same trials in the same order, however their specs were typed.
func (sw *Sweep) Fingerprint() string {
	hash := sha256.New()
	if fmt.Fprint(hash, sw.Stop); sw.Search != nil {
		fmt.Fprint(hash, sw.Search.Goal, []string{sw.Spec.GetM(), sw.Spec.GetLoad(), sw.Spec.GetFlips(), sw.Spec.GetNoise(), sw.Spec.GetProbes(), sw.Spec.GetTheta()})
	}
	for i := range sw.Points {
		key := sw.Points[i].Key()
		hash.Write(key[:])
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// Resolve returns the sweep of a spec, whose patterns are in file if it has any, and a notice if some combinations are left out.
func Resolve(name string, s *pb.Spec, file *pattern.File) (sw *Sweep, notice string, err error) {
	sw = &Sweep{Spec: s}
	if file != nil {
		sw.File = &pattern.File{Name: s.GetPatterns(), Digest: file.Digest, Set: file.Set}
	}
	sw.Sweep, notice, err = resolve(s, sw.File)
	sw.Name = name
	return sw, notice, err
}

func resolve(s *pb.Spec, file *pattern.File) (sw schedule.Sweep, notice string, err error) {
	sw.Stop = sweep.Stop{Trials: defaultTrials, MinFailures: s.GetMinFailures(), Precision: s.GetPrecision()}
	if s.Trials != nil {
		sw.Stop.Trials = s.GetTrials()
	}
	if trials := sw.Stop.Trials; trials < 1 || trials > maxTrials {
		return sw, "", fmt.Errorf("trials is %d, and must be from 1 to %d: the nearest is %d", trials, uint64(maxTrials), max(1, min(trials, maxTrials)))
	}
	if s.GetSearch() != "" {
		return resolveSearch(s, file)
	}
	if s.GetMeasure() != "" || s.Target != nil {
		return sw, "", errors.New("measure and target are for a search: give search too, as capacity or tolerance")
	}
	if precision := s.GetPrecision(); s.Precision != nil && !(precision > 0 && precision < 1) {
		return sw, "", fmt.Errorf("precision is %v, and must be above 0 and below 1: 0.1 asks for the rate to within a tenth of itself", precision)
	}
	if sw.Points, notice, err = Grid(s, file).Expand(); err != nil {
		return sw, "", err
	}
	for i := range sw.Points {
		each := uint64(sw.Points[i].Probes) * uint64(sw.Points[i].N)
		if high, low := bits.Mul64(each, sw.Stop.Trials); high > 0 || low > math.MaxInt64 {
			return sw, "", fmt.Errorf("trials is %d, which is more bits than can be counted at n = %d: the nearest is %d", sw.Stop.Trials, sw.Points[i].N, math.MaxInt64/each)
		}
	}
	return sw, notice, nil
}

func resolveSearch(s *pb.Spec, file *pattern.File) (sw schedule.Sweep, notice string, err error) {
	if s.MinFailures != nil {
		return sw, "", errors.New("min_failures is not for a search, which stops by its precision: leave it out")
	}
	measure := stats.Measure(FieldName(s.GetMeasure()))
	if measure == stats.BER && s.Target == nil {
		return sw, "", errors.New("the measure ber needs a target, such as 0.01, since guessing gets the default of 0.5")
	}
	goal := sweep.Goal{
		Criterion: sweep.Criterion{Kind: strings.ToLower(s.GetSearch()), Measure: cmp.Or(measure, stats.PER), Target: *cmp.Or(s.Target, new(defaultTarget))},
		Precision: *cmp.Or(s.Precision, new(searchPrecision)), Trials: s.GetTrials(),
	}
	if sw.Search, notice, err = sweep.NewSearch(goal, Grid(s, file)); err == nil {
		sw.Points = sw.Search.Curves
	}
	return sw, notice, err
}
