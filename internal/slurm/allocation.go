// Package slurm submits workers as a job array, and tells a job what it has been allocated.
package slurm

import (
	"math"
	"os"
	"strconv"
)

// The variables in which Slurm describes a job. Memory is in MiB.
const (
	cpusOnNode    = "SLURM_CPUS_ON_NODE"
	cpusPerTask   = "SLURM_CPUS_PER_TASK"
	memoryPerNode = "SLURM_MEM_PER_NODE"
	memoryPerCPU  = "SLURM_MEM_PER_CPU"
)

// Unlimited stands for what Slurm does not say, as outside a job.
const Unlimited = math.MaxInt

// CPUs returns how many the job that this process is in may use. Many sites enforce
// neither them nor its memory, so the operating system's limits do not tell.
func CPUs() int { return min(limit(cpusOnNode), limit(cpusPerTask)) }

// Memory returns the bytes that it may use.
func Memory() int64 {
	mib := float64(limit(memoryPerNode))
	if mib = min(mib, float64(limit(memoryPerCPU))*float64(CPUs())); mib >= Unlimited>>20 {
		return Unlimited
	}
	return int64(mib) << 20
}

func limit(variable string) int {
	if value, _ := strconv.Atoi(os.Getenv(variable)); value > 0 { // --mem=0 asks for all
		return value
	}
	return Unlimited
}
