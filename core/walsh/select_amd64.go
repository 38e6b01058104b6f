package walsh

import "golang.org/x/sys/cpu"

var avx2 = &Engine{leavesAVX2, combineAVX2, gatherAVX2, weighAVX2}

func best() *Engine {
	if cpu.X86.HasAVX2 {
		return avx2
	}
	return portable
}
