package coordinator

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"golang.org/x/net/netutil"

	"github.com/hopsweep/hopsweep/coordinator/dashboard"
)

// maxBrowserConnections keeps those who have no token from using up the files that workers need.
const maxBrowserConnections = 500

// PageConfig says where the live page is served.
type PageConfig struct {
	Listen            string // HOST:PORT or "off"; if empty, on loopback, two ports after the API
	CertFile, KeyFile string // for TLS
}

// security returns how to serve at an address. It is nil for plain HTTP, in which a token must not leave the machine.
func (p PageConfig) security(ip net.IP) (*tls.Config, error) {
	switch {
	case (p.CertFile == "") != (p.KeyFile == ""):
		return nil, errors.New("--http-cert and --http-key go together: give both")
	case p.CertFile == "" && ip.IsLoopback():
		return nil, nil
	case p.CertFile == "":
		return nil, fmt.Errorf("--http %s is open to other machines, so it needs TLS: give --http-cert and --http-key, or stay on 127.0.0.1 and use 'ssh -L'", p.Listen)
	}
	certificate, err := tls.LoadX509KeyPair(p.CertFile, p.KeyFile)
	if err != nil {
		return nil, fmt.Errorf("--http-cert and --http-key must be PEM files, of a certificate and its key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS13}, nil
}

func (c *Coordinator) listenForBrowsers(config Config) error {
	if config.Page.Listen == "off" {
		return nil
	}
	asked := cmp.Or(config.Page.Listen, "127.0.0.1:"+c.portAfter(config, 2))
	unusable := func(err error) error {
		return fmt.Errorf("cannot serve the page on %s, so give another --http HOST:PORT, or --http off: %w", asked, err)
	}
	address, err := net.ResolveTCPAddr("tcp", asked) // once, so that what is judged is what is bound
	if err != nil {
		return unusable(err)
	}
	security, err := config.Page.security(address.IP)
	if err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return unusable(err)
	}
	c.browsers = netutil.LimitListener(listener, maxBrowserConnections)

	host, _, _ := net.SplitHostPort(asked)
	bound := listener.Addr().(*net.TCPAddr)
	if bound.IP.IsUnspecified() {
		host = cmp.Or(config.Advertise, ownAddresses()[0])
	}
	page := url.URL{Scheme: "http", Host: net.JoinHostPort(host, strconv.Itoa(bound.Port)), Path: "/"}
	if security != nil {
		c.browsers, page.Scheme = tls.NewListener(c.browsers, security), "https"
	}
	c.PageURL = page.String()
	return nil
}

// servePage serves until ctx ends.
func (c *Coordinator) servePage(ctx context.Context, g guard) {
	server := &http.Server{
		Handler:        dashboard.New(c, func(headers []string) error { return g.admit(headers, readers) }),
		ReadTimeout:    10 * time.Second,
		WriteTimeout:   dashboard.WriteTimeout,
		IdleTimeout:    time.Minute,
		MaxHeaderBytes: 64 << 10, // browsers add the cookies of every other server on the host
		ErrorLog:       slog.NewLogLogger(c.log.Handler(), slog.LevelWarn),
	}
	context.AfterFunc(ctx, func() { server.Close() })
	if err := server.Serve(c.browsers); ctx.Err() == nil {
		c.log.Error("the page has stopped, and work goes on", "error", err)
	}
}
