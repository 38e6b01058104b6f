package learn

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/kernel"
	"github.com/hopsweep/hopsweep/core/pattern"
)

var (
	options = Options{TrainNoise: 0.05}

	// A digest changes only with the model version.
	rules = []struct {
		name string
		Rule
		digest string
	}{
		{"projection", Projection, "b1966dd68d28d58a"},
		{"storkey", Storkey, "a658ad0f02c39130"},
		{"margin", Margin, "cb563c0fbadc9852"},
		{"robust", Robust, "02746b7ce71966e1"},
	}
)

// digest hashes the results for some sets, each from a learner that has been used before.
func digest(t *testing.T, rule Rule, k *kernel.Kernel, threads *crew.Crew, sets ...*pattern.Set) string {
	hash := sha256.New()
	for _, set := range sets {
		learner := rule.New(set.N, set.M, options, k, threads)
		if threads != nil {
			_, _ = learner.Learn(t.Context(), randomSet(set.N, set.M, 9))
		}
		result, err := learner.Learn(t.Context(), set)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(hash, "%x", result)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

func TestSameBitsEverywhere(t *testing.T) {
	sets := []*pattern.Set{randomSet(270, 70, 1), randomSet(45, 60, 1), randomSet(19, 270, 1), biasedSet(40, 33, 0.1, 1)}
	large := randomSet(700, 300, 1) // enough work to share
	for _, rule := range rules {
		for _, k := range kernel.Available() {
			for _, threads := range []*crew.Crew{nil, crew.New(3)} {
				if got := digest(t, rule.Rule, k, threads, sets...); got != rule.digest {
					t.Errorf("%s on %s with %d threads: digest %s, want %s", rule.name, k.Name(), threads.Size(), got, rule.digest)
				}
			}
		}
		if !testing.Short() && digest(t, rule.Rule, kernel.Best(), nil, large) != digest(t, rule.Rule, kernel.Best(), crew.New(3), large) {
			t.Errorf("%s depends on the threads", rule.name)
		}
	}
}

func TestBytesBoundsMemory(t *testing.T) {
	for _, rule := range rules {
		for _, size := range [][2]int{{1, 1}, {60, 118}, {30, 9000}, {900, 3}, {600, 300}} {
			set := randomSet(size[0], size[1], 1)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, _ = rule.New(set.N, set.M, options, kernel.Best(), nil).Learn(t.Context(), set)
			runtime.ReadMemStats(&after)
			if got, bound := int64(after.TotalAlloc-before.TotalAlloc), rule.Bytes(set.N, set.M); got > bound || bound > got+2<<20 {
				t.Errorf("%s %v allocates %d bytes, and promises %d", rule.name, size, got, bound)
			}
		}
	}
}

// countdown is a context that ends after some polls.
type countdown struct {
	context.Context
	polls int
}

func (c *countdown) Err() error {
	if c.polls--; c.polls < 0 {
		return context.Canceled
	}
	return nil
}

func TestLearnStopsAnywhereAndRecovers(t *testing.T) {
	for _, set := range []*pattern.Set{randomSet(20, 12, 1), randomSet(9, 70, 1)} {
		for _, rule := range rules {
			want := fmt.Sprint(learned(t, rule.Rule, options, set))
			for polls := 0; ; polls += 1 + polls/50 {
				learner := rule.New(set.N, set.M, options, kernel.Best(), nil)
				got, err := learner.Learn(&countdown{t.Context(), polls}, set)
				stopped := errors.Is(err, context.Canceled)
				if stopped {
					got, err = learner.Learn(t.Context(), set)
				}
				if err != nil || fmt.Sprint(got) != want {
					t.Fatalf("%s after %d polls: another result, or %v", rule.name, polls, err)
				}
				if !stopped {
					break
				}
			}
		}
	}
}

func TestLearnStopsSoon(t *testing.T) {
	set := randomSet(1500, 1400, 1)
	slowest := kernel.Available()[len(kernel.Available())-1]
	for _, rule := range rules {
		learner := rule.New(set.N, set.M, options, slowest, nil)
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		start := time.Now()
		_, err := learner.Learn(ctx, set)
		cancel()
		if took := time.Since(start); err == nil || took > 2*time.Second {
			t.Errorf("%s took %v, and returned %v", rule.name, took, err)
		}
	}
}

func BenchmarkLearn(b *testing.B) {
	const n = 1024
	for _, rule := range rules {
		for _, load := range []float64{0.14, 0.5, 1.5} {
			b.Run(fmt.Sprintf("%s/load=%v", rule.name, load), func(b *testing.B) {
				set := randomSet(n, int(math.Round(load*n)), 1)
				learner := rule.New(n, set.M, options, kernel.Best(), nil)
				for b.Loop() {
					_, _ = learner.Learn(b.Context(), set)
				}
				b.ReportMetric(rule.Terms(n, set.M)/3e8, "ms-expected")
			})
		}
	}
}
