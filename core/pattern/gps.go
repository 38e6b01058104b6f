package pattern

import "fmt"

const gpsChips = 1023

// gpsDelays are the delays of G2, in chips, for PRN 1 to 32.
var gpsDelays = [...]int{
	5, 6, 7, 8, 17, 18, 139, 140, 141, 251, 252, 254, 255, 256, 257, 258,
	469, 470, 471, 472, 473, 474, 509, 512, 513, 514, 515, 516, 859, 860, 861, 862,
}

func checkGPS(s Spec) error {
	switch {
	case s.N != gpsChips:
		return fmt.Errorf("gps has no sequences of n = %d: n must be %d", s.N, gpsChips)
	case s.M > len(gpsDelays):
		return fmt.Errorf("m is %d, but gps has only %d members; gold has %d at this n", s.M, len(gpsDelays), gpsChips+2)
	}
	return nil
}

func gpsDrawer(Spec) Drawer {
	// From the left, the taps are x to x¹⁰ in 1+x³+x¹⁰ and 1+x²+x³+x⁶+x⁸+x⁹+x¹⁰.
	const ones = 1<<10 - 1
	g1, g2 := shiftRegister(10, 0b0010000001, ones), shiftRegister(10, 0b0110010111, ones)
	return memberDrawer(len(gpsDelays), func(row Bits, member int) {
		g1.addTo(row, 0)
		g2.addTo(row, gpsChips-gpsDelays[member])
	})
}
