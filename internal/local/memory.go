package local

import (
	"fmt"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/shirou/gopsutil/v4/mem"
)

// FreeMemory returns the bytes that the machine has available, or the limit of this process's cgroup if that is less.
func FreeMemory() (int64, error) {
	machine, err := mem.VirtualMemory()
	if err != nil {
		return 0, fmt.Errorf("cannot tell how much memory is free, so give --memory: %w", err)
	}
	free := machine.Available
	if limit, err := memlimit.FromCgroup(); err == nil { // it fails where there is no limit
		free = min(free, limit)
	}
	return int64(free), nil
}
