package kernel

import "golang.org/x/sys/cpu"

var (
	avx2 = &Kernel{
		"avx2", transposeAVX2, packAVX2, overlapsAVX2, addColumnsAVX2,
		digitsAVX2, lookupAVX2, decideAVX2, cascadeAVX2, addRowsAVX2, heatAVX2,
	}
	// A chunk's digits fill 32 bytes, so AVX-512 has no routine of its own for them. Nor has it for heat.
	avx512 = &Kernel{
		"avx512", transposeAVX512, packAVX512, overlapsAVX512, addColumnsAVX512,
		digitsAVX2, lookupAVX512, decideAVX512, cascadeAVX512, addRowsAVX512, heatAVX2,
	}
)

func vectorKernels() []*Kernel {
	x := &cpu.X86
	switch {
	case !x.HasAVX2 || !x.HasBMI1 || !x.HasBMI2:
		return nil
	case !x.HasAVX512F || !x.HasAVX512BW || !x.HasAVX512DQ || !x.HasAVX512VPOPCNTDQ:
		return []*Kernel{avx2}
	}
	return []*Kernel{avx512, avx2}
}
