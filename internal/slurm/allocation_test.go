package slurm

import "testing"

func TestAllocation(t *testing.T) {
	for _, c := range []struct {
		onNode, perTask, perNode, perCPU, tasks string
		cpus                                    int
		bytes                                   int64
	}{
		{"", "", "", "", "", Unlimited, Unlimited},
		{"64", "", "0", "", "", 64, Unlimited},
		{"64", "4", "8192", "", "", 4, 8 << 30},
		{"16", "", "", "512", "", 16, 8 << 30},
		{"2", "8", "4096", "512", "", 2, 1 << 30},
		{"", "", "", "512", "", Unlimited, Unlimited},
		{"8", "", "4096", "", "4(x2),3", 2, 1 << 30},
		{"8", "2", "", "100", "4", 2, 200 << 20},
		{"many", "-1", "4G", "", "", Unlimited, Unlimited},
	} {
		t.Setenv(cpusOnNode, c.onNode)
		t.Setenv(cpusPerTask, c.perTask)
		t.Setenv(memoryPerNode, c.perNode)
		t.Setenv(memoryPerCPU, c.perCPU)
		t.Setenv(tasksPerNode, c.tasks)
		if CPUs() != c.cpus || Memory() != c.bytes {
			t.Errorf("%v gives %d CPUs and %d bytes", c, CPUs(), Memory())
		}
	}
}
