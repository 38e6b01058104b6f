package schedule

import (
	"fmt"
	"testing"
	"time"
)

func TestHostsThatNeverReturnAreForgotten(t *testing.T) {
	w := newWorld(t)
	steady := w.addMachine("steady", 1, 10*time.Millisecond)
	w.submit(newSweep("s", "100 5 0", 1e9))
	w.until(func() bool { return w.hosts[steady.Host] != nil })
	account := w.hosts[steady.Host]
	for i := range 3 * spareHosts {
		pod := w.addMachine(fmt.Sprint("pod", i, "-"), 1, 10*time.Millisecond)
		w.until(func() bool { return w.hosts[pod.Host] != nil })
		w.kill(pod, time.Hour)
	}
	if len(w.hosts) > 2*spareHosts {
		t.Errorf("%d hosts are known", len(w.hosts))
	}
	if w.hosts[steady.Host] != account {
		t.Error("a host that is present was forgotten")
	}
}
