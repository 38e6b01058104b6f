package random

import "math/bits"

// UpTo draws from 0 to last, both included, with exactly equal chances however large last is.
func (s *Source) UpTo(last uint64) uint64 {
	for {
		if choice := s.pcg.Uint64() >> bits.LeadingZeros64(last); choice <= last {
			return choice
		}
	}
}
