package trial

import (
	"crypto/sha256"
	"fmt"

	"github.com/hopsweep/hopsweep/core/pattern"
)

// ModelVersion changes whenever the counts for a seed do.
const ModelVersion = 1

// streamName holds all that the random numbers depend on. Points that differ
// only in other ways meet the same patterns and the same noise.
func (p *Point) streamName() string {
	name := fmt.Sprintf("seed=%d family=%s n=%d m=%d", p.Seed, p.streamFamily(), p.N, p.M)
	if p.Code != "" {
		name += " code=" + p.Code
	}
	if p.Family == pattern.SparseFamily {
		name += fmt.Sprint(" active=", p.Active())
	}
	if p.UsesFile() {
		name += " patterns=" + p.Patterns.Digest
	}
	return name
}

// streamFamily gives mseq the shifts and the noise of gold, whose control it is.
func (p *Point) streamFamily() string {
	if p.Family == pattern.MSequenceFamily {
		return pattern.GoldFamily
	}
	return p.Family
}

// Networks is equal for points whose trials have the same networks.
func (p *Point) Networks() string {
	return fmt.Sprint(p.streamName(), " ", p.Family, " ", p.Rule, p.options())
}

// A Key is equal for points that have the same counts, in any sweep.
type Key [sha256.Size]byte

// Key returns the key of a point that passes Check. A parameter at the default
// that it was introduced with is left out, so that a new parameter moves no key.
func (p *Point) Key() Key {
	text := fmt.Appendf(nil, "model=%d %s probes=%d", ModelVersion, p.streamName(), p.Probes)
	for _, parameter := range [...]struct{ name, value, firstDefault string }{
		{"family", p.Family, p.streamFamily()},
		{"rule", p.Rule, "hebb"},
		{"diagonal", string(p.Diagonal), "zero"},
		{"theta", p.Theta.String(), "0"},
		{"tie", string(p.Tie), "minus"},
		{"update", string(p.Update), "async"},
		{"max_steps", fmt.Sprint(p.MaxSteps), "1000"},
		{"flips", fmt.Sprint(p.Flips), "0"},
		{"min_overlap", p.MinOverlap.String(), "1"},
		{"cycles", string(p.Cycles), "fail"},
		{"margin", p.Margin.String(), "0"},
		{"train_noise", p.TrainNoise.String(), "0"},
		{"winners", fmt.Sprint(p.Winners), "false"},
		{"theta_schedule", p.ThetaSchedule, ""},
		{"temperature", p.Temperature.String(), "0"},
		{"anneal", p.Anneal.String(), "0"},
		{"average_steps", fmt.Sprint(p.AverageSteps), "0"},
		{"noise_model", string(p.NoiseModel), "exact"},
		{"chance", fmt.Sprint(p.chance()), "0"},
	} {
		if parameter.value != parameter.firstDefault {
			text = fmt.Appendf(text, " %s=%s", parameter.name, parameter.value)
		}
	}
	return sha256.Sum256(text)
}
