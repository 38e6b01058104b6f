package pattern

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hopsweep/hopsweep/core/random"
)

func draw(s Spec, trial uint64) *Set {
	set := NewSet(s.N, s.M)
	s.Drawer()(set, random.New("test").Trial(trial), nil)
	return set
}

func rotated(x Bits, n, by int) Bits {
	y := NewBits(n)
	for i := range n {
		y[i/64] |= x.Bit((i+by)%n) << (i % 64)
	}
	return y
}

// spectrum counts the correlations of two sequences over all shifts.
func spectrum(x, y Bits, n int) map[int]int {
	counts := map[int]int{}
	for shift := range n {
		counts[n-2*x.Distance(rotated(y, n, shift))]++
	}
	return counts
}

func TestPreferredPairsHaveThePublishedSpectra(t *testing.T) {
	for n, want := range map[int]map[int]int{
		31: {-9: 6, -1: 15, 7: 10}, 127: {-17: 28, -1: 63, 15: 36}, 1023: {-65: 120, -1: 767, 63: 136},
	} {
		set := draw(Spec{Family: "gold", N: n, M: n + 2}, 0)
		if got := spectrum(set.Row(n), set.Row(n+1), n); !maps.Equal(got, want) {
			t.Errorf("n = %d: u and v have correlations %v, want %v", n, got, want)
		}
	}
}

func TestAllMembersHaveThreeCorrelations(t *testing.T) {
	for n, limit := range map[int]int{7: 5, 31: 9, 63: 17} {
		set := draw(Spec{Family: "gold", N: n, M: n + 2}, 0)
		for p := range set.M {
			for q := range p {
				for value := range spectrum(set.Row(p), set.Row(q), n) {
					if value != -limit && value != -1 && value != limit-2 {
						t.Fatalf("n = %d: members %d and %d correlate %d", n, p, q, value)
					}
				}
				if product := n - 2*set.Row(p).Distance(set.Row(q)); p < n && product != -1 {
					t.Fatalf("n = %d: members %d and %d have inner product %d, want -1", n, p, q, product)
				}
			}
		}
	}
}

// The sum of a member v + shifted u is a correlation of u and v, and bit 0 is +1.
func TestEveryDegreeIsAPreferredPair(t *testing.T) {
	for degree := 3; degree <= 23; degree++ {
		n, limit := 1<<degree-1, 1+1<<((degree+2)/2)
		spec := Spec{Family: "gold", N: n, M: 7}
		if err := spec.Check(); (err != nil) != (degree%4 == 0) {
			t.Fatalf("degree %d: %v", degree, err)
		} else if err != nil {
			continue
		}
		set := draw(spec, 0)
		for p := range set.M {
			if sum := 2*set.Row(p).Distance(NewBits(n)) - n; sum != -limit && sum != -1 && sum != limit-2 {
				t.Errorf("degree %d: a member sums to %d", degree, sum)
			}
		}
	}
}

func TestMembersAreDrawnUniformlyWithoutReplacement(t *testing.T) {
	const n, m, trials = 31, 8, 3100
	counts := map[string]int{}
	for trial := range uint64(trials) {
		set, seen := draw(Spec{Family: "gold", N: n, M: m}, trial), map[string]bool{}
		for p := range m {
			seen[fmt.Sprint(set.Row(p))] = true
			counts[fmt.Sprint(set.Row(p))]++
		}
		if len(seen) != m {
			t.Fatalf("trial %d has %d distinct members", trial, len(seen))
		}
	}
	// Each count has mean 800 and a standard deviation of 24.
	if all := slices.Sorted(maps.Values(counts)); len(all) != n || all[0] < 700 || all[n-1] > 900 {
		t.Errorf("members were drawn %v times", all)
	}
}

func TestGoldNamesTheNearestLength(t *testing.T) {
	for n, nearest := range map[int]int{1: 7, 1000: 1023, 1024: 1023, 255: 127, 4095: 2047, 1 << 24: 1<<23 - 1} {
		if err := (Spec{Family: "gold", N: n, M: 1}).Check(); err == nil || !strings.HasSuffix(err.Error(), fmt.Sprint(" ", nearest)) {
			t.Errorf("n = %d gives %v, want %d", n, err, nearest)
		}
	}
}

// traces returns Tr(a^t) for each t, from the definition: the sum of an element's conjugates.
func traces(degree int) []uint64 {
	n := 1<<degree - 1
	powers, traces := make([]uint32, n), make([]uint64, n)
	for t, x := 0, uint32(1); t < n; t++ {
		powers[t] = x
		if x <<= 1; x>>degree == 1 {
			x ^= 1<<degree | primitive[degree]
		}
	}
	for t := range n {
		for j := range degree {
			traces[t] ^= uint64(powers[t<<j%n])
		}
	}
	return traces
}

func TestGoldMembersAndSignsAreThoseOfTheSignedRule(t *testing.T) {
	for _, degree := range []int{3, 5, 7, 9} {
		n, trace := 1<<degree-1, traces(degree)
		all, lambda := draw(Spec{Family: "gold", N: n, M: n}, 0), map[string]uint64{}
		for mu := range n {
			for i := range n {
				if all.Row(mu).Bit(i) == trace[(mu+i)%n]^trace[3*i%n] {
					t.Fatalf("n = %d: member %d is wrong at %d", n, mu, i)
				}
			}
			lambda[fmt.Sprint(all.Row(mu))] = trace[(n-mu)%n]
		}
		for _, m := range []int{n / 2, n} {
			set, drawer := NewSet(n, m), Spec{Family: "gold", N: n, M: m}.Drawer()
			for trial := range uint64(3) {
				drawer(set, random.New("test").Trial(trial), nil)
				for p := range m {
					if set.Negative.Bit(p) != lambda[fmt.Sprint(set.Row(p))] {
						t.Fatalf("n = %d, m = %d: row %d has the wrong sign", n, m, p)
					}
				}
			}
		}
	}
}

func TestMSequenceDrawsTheShiftsOfGold(t *testing.T) {
	const n, m = 127, 40
	v := draw(Spec{Family: "gold", N: n, M: n + 1}, 0).Row(n)
	gold, shifts := draw(Spec{Family: "gold", N: n, M: m}, 5), draw(Spec{Family: "mseq", N: n, M: m}, 5)
	for p := range m {
		for i := range n {
			if gold.Row(p).Bit(i) != shifts.Row(p).Bit(i)^v.Bit(i)^1 {
				t.Fatalf("row %d is not v times the shift, at %d", p, i)
			}
		}
	}
}

func TestGoldControlsAreShiftedMembers(t *testing.T) {
	const n, trials = 31, 300
	type origin struct{ member, phase int }
	all, origins := draw(Spec{Family: "gold", N: n, M: n + 2}, 0), map[string]origin{}
	for member := range all.M {
		for phase := range n {
			origins[fmt.Sprint(rotated(all.Row(member), n, phase))] = origin{member, phase}
		}
	}
	for _, c := range []struct {
		family            string
		m, members, inAll int
	}{{"gold-shifts", 20, 1, n}, {"gold-phases", 20, 20, n}, {"gold-phases", n + 2, n + 2, n + 2}} {
		everMembers, gaps := map[int]bool{}, map[int]bool{}
		for trial := range uint64(trials) {
			set, members := draw(Spec{Family: c.family, N: n, M: c.m}, trial), map[int]bool{}
			for p := range c.m {
				from, ok := origins[fmt.Sprint(set.Row(p))]
				if !ok {
					t.Fatalf("%s: row %d is no shift of a member", c.family, p)
				}
				members[from.member], everMembers[from.member] = true, true
				gaps[(n+from.phase-origins[fmt.Sprint(set.Row(0))].phase)%n] = true
			}
			if len(members) != c.members {
				t.Fatalf("%s: a trial has %d members, want %d", c.family, len(members), c.members)
			}
		}
		if len(everMembers) != c.inAll || len(gaps) != n {
			t.Errorf("%s draws %d members at %d relative phases", c.family, len(everMembers), len(gaps))
		}
	}
}
