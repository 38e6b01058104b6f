package trial

import "math/bits"

// TallyLayout changes whenever a Tally counts more things. Tallies of different layouts must not be added.
const TallyLayout = 1

// A Tally is the integer counts from some trials of one point.
type Tally struct {
	Trials    uint64
	Probes    uint64
	Failures  Count // probes that failed
	BitErrors Count // neurons that ended wrong, in all probes
	Cycled    uint64
	Unsettled uint64
	Steps     uint64
}

// A Count is a sum over trials, with what is needed to know how much it varies between them.
type Count struct {
	Sum     uint64
	Squares Uint128
	Some    uint64 // trials in which it was not 0
	Full    uint64 // trials in which it was as large as it can be
}

// A Uint128 is an integer that outgrows 64 bits.
type Uint128 struct{ High, Low uint64 }

// Add adds the trials of another tally.
func (t *Tally) Add(other *Tally) {
	t.Trials += other.Trials
	t.Probes += other.Probes
	t.Failures.add(other.Failures)
	t.BitErrors.add(other.BitErrors)
	t.Cycled += other.Cycled
	t.Unsettled += other.Unsettled
	t.Steps += other.Steps
}

func (c *Count) add(other Count) {
	low, carry := bits.Add64(c.Squares.Low, other.Squares.Low, 0)
	*c = Count{c.Sum + other.Sum, Uint128{c.Squares.High + other.Squares.High + carry, low}, c.Some + other.Some, c.Full + other.Full}
}

// oneTrial returns the count of one trial with that many events, of the most that it can have.
func oneTrial(events, most uint64) Count {
	return Count{events, product(events, events), min(events, 1), events / most}
}
