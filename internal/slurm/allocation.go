// Package slurm submits workers as a job array, and tells a job what it has been allocated.
package slurm

import (
	"fmt"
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
	tasksPerNode  = "SLURM_STEP_TASKS_PER_NODE"
)

// Unlimited stands for what Slurm does not say, as outside a job.
const Unlimited = math.MaxInt

// CPUs returns how many this process may use of its job's. Many sites enforce
// neither them nor its memory, so the operating system's limits do not tell.
func CPUs() int { return min(taskShare(cpusOnNode), limit(cpusPerTask)) }

// Memory returns the bytes that it may use.
func Memory() int64 {
	mib := min(float64(taskShare(memoryPerNode)), float64(limit(memoryPerCPU))*float64(CPUs()))
	if mib >= Unlimited>>20 {
		return Unlimited
	}
	return int64(mib) << 20
}

// taskShare divides a node's limit between the tasks that srun has started there.
func taskShare(variable string) int {
	tasks := 1
	_, _ = fmt.Sscanf(os.Getenv(tasksPerNode), "%d", &tasks) // of a list such as 4(x2),3; there is none outside srun
	if whole := limit(variable); whole != Unlimited {
		return max(1, whole/max(1, tasks))
	}
	return Unlimited
}

func limit(variable string) int {
	if value, _ := strconv.Atoi(os.Getenv(variable)); value > 0 { // --mem=0 asks for all
		return value
	}
	return Unlimited
}
