package pattern

import (
	"fmt"

	"github.com/hopsweep/hopsweep/core/crew"
	"github.com/hopsweep/hopsweep/core/random"
)

func checkSparse(s Spec) error {
	switch {
	case s.N < 2:
		return fmt.Errorf("sparse has no patterns of n = %d: n must be at least 2", s.N)
	case s.Active < 1 || s.Active >= s.N:
		return fmt.Errorf("the activity makes %d of n = %d neurons fire, but sparse needs from 1 to %d: give an --activity from 1/n to 1 - 1/n",
			s.Active, s.N, s.N-1)
	}
	return nil
}

// sparseDrawer draws patterns independently, as drawRandom does.
func sparseDrawer(s Spec) Drawer {
	fewer := min(s.Active, s.N-s.Active) // a subset is slow to fill when it is nearly everything
	return func(set *Set, stream random.Stream, threads *crew.Crew) {
		threads.Split(s.M, int64(s.N)+termsPerWord*int64(fewer), func(_, first, end int) {
			for p := first; p < end; p++ {
				rowSource(stream, p).Subset(set.Row(p), s.N, fewer)
				if fewer != s.Active {
					set.Row(p).negate(s.N)
				}
			}
		})
	}
}
