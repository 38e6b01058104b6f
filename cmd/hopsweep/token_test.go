package main

import (
	"os"
	"testing"
)

func TestATokenIsPrintedAsItsFileHoldsIt(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	for _, role := range []string{"admin", "reader", "worker"} {
		file, err := os.ReadFile(l.tokenFile(role))
		must(t, err)
		sameText(t, l.client("coordinator token "+role).output(), string(file))
	}
	for _, words := range []string{"", "ca", "../worker", "worker admin"} {
		l.client("coordinator token " + words).refusal("one role of admin, reader, worker")
	}
	start(t, "coordinator token worker").refusal("give --data")
	start(t, "coordinator token worker --data "+t.TempDir()).refusal("start 'hopsweep coordinator' on that directory first")
}
