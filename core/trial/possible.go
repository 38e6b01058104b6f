package trial

// Possible reports whether some trials of the point could have given the tally.
func (t *Tally) Possible(p *Point) bool {
	probes, n := uint64(p.Probes), uint64(p.N)
	return Product(t.Trials, probes) == Uint128{0, t.Probes} &&
		t.Failures.possible(t.Trials, probes) && t.BitErrors.possible(t.Trials, probes*n) &&
		within(t.Probes, t.Cycled, t.Unsettled) &&
		t.Steps >= t.Probes && Uint128{0, t.Steps}.atMost(Product(t.Probes, uint64(p.MaxSteps))) &&
		t.Misses <= t.BitErrors.Sum && t.LateMisses <= t.LateErrors && t.Ambiguous <= t.Probes &&
		within(t.Probes, t.OnPattern, t.OnNegative, t.OnOther) && within(t.Probes, t.Overlaps[:]...) &&
		within(t.Trials, t.Solved, t.Impossible, t.GaveUp) &&
		(p.Cycles == Read || t.Failures.Sum >= t.Cycled)
}

// within reports whether some parts add up to no more than a whole.
func within(whole uint64, parts ...uint64) bool {
	for _, part := range parts {
		if part > whole {
			return false
		}
		whole -= part
	}
	return true
}

// possible is for a count of at most that many events in each trial.
func (c *Count) possible(trials, most uint64) bool {
	sum := Uint128{0, c.Sum}
	if c.Full > c.Some || c.Some > min(trials, c.Sum) || !sum.atMost(Product(c.Some, most)) || !Product(c.Full, most).atMost(sum) {
		return false
	}
	return Product(c.Sum, c.Sum/max(c.Some, 1)).atMost(c.Squares) && c.Squares.atMost(Product(c.Sum, most))
}
