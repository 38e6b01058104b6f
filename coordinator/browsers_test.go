package coordinator

import (
	"net"
	"testing"
)

func TestPlainHTTPIsOnlyForLoopback(t *testing.T) {
	for host, want := range map[string]bool{
		"127.0.0.1": true, "127.0.0.2": true, "::1": true,
		"": false, "0.0.0.0": false, "::": false, "192.0.2.1": false, "2001:db8::1": false,
	} {
		if _, err := (PageConfig{}).security(net.ParseIP(host)); (err == nil) != want {
			t.Errorf("%q gives %v", host, err)
		}
	}
}
