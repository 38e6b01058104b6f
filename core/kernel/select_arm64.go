package kernel

var neon = &Kernel{
	"neon", transposeNEON, packNEON, overlapsNEON, addColumnsNEON,
	digitsNEON, lookupNEON, decideNEON, cascadeNEON, addRowsNEON,
}

// Go itself needs NEON, so there is nothing to detect.
func vectorKernels() []*Kernel { return []*Kernel{neon} }
