package kernel

// NEON cannot multiply 64-bit lanes, as thermal noise needs.
var neon = &Kernel{
	"neon", transposeNEON, packNEON, overlapsNEON, addColumnsNEON,
	digitsNEON, lookupNEON, decideNEON, cascadeNEON, addRowsNEON, heatGo,
}

// Go itself needs NEON, so there is nothing to detect.
func vectorKernels() []*Kernel { return []*Kernel{neon} }
