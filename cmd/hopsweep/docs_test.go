package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	pb "github.com/hopsweep/hopsweep/proto/hopsweep/v1"
)

func TestTheGrpcurlLinesWork(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("grpcurl"); err != nil && os.Getenv("CI") == "" {
		t.Skip("grpcurl is not installed")
	}
	l := newLab(t)
	l.worker("")
	script := regexp.MustCompile(`(?m)^ +HOPSWEEP_TOKEN=.*\n`).FindString(l.coordinator.stdout.String())
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(readFile(t, "../../docs/api.md"), -1) {
		script += block[1]
	}
	for _, method := range pb.SweepService_ServiceDesc.Methods {
		if !strings.Contains(script, "/"+method.MethodName) {
			t.Errorf("the page lacks %s", method.MethodName)
		}
	}
	bash := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", script+`! grpcurl -cacert "$DATA/ca.pem" -authority hopsweep "$ADDRESS" list`)
	bash.Env = append(os.Environ(), "DATA="+l.dir, "ADDRESS="+l.address)
	out, err := bash.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, want := range []string{"// the seed of all random numbers", "SERVING", `"state": "done"`, `"failures": "0"`, `"per_hi"`, `"next_page_token"`, `"points": 3`, `"outcome": "crosses"`, `"load_hi"`, "has no token"} {
		if !strings.Contains(string(out), want) {
			t.Errorf("no answer has %s", want)
		}
	}
}
