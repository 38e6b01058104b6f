package credentials

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"
	"google.golang.org/grpc/status"
)

// PingEvery is how long a connection may be quiet before it is tested, and how long the test may take.
const PingEvery = 10 * time.Second

// A Conn is a connection to whichever of some addresses has the token's coordinator.
// TLS proves that before the token is sent.
type Conn struct {
	*grpc.ClientConn
	resolver *manual.Resolver
}

// Dial returns a connection, which is made when it is first used.
func (t *Token) Dial(addresses []string) (*Conn, error) {
	ca, err := x509.ParseCertificate(t.CA)
	if err != nil {
		return nil, fmt.Errorf("cannot use the token: %w", errNotAToken)
	}
	roots := x509.NewCertPool()
	roots.AddCert(ca)
	c := &Conn{resolver: manual.NewBuilderWithScheme("hopsweep")}
	c.resolver.InitialState(stateOf(addresses))
	c.ClientConn, err = grpc.NewClient("hopsweep:///"+ServerName,
		grpc.WithResolvers(c.resolver),
		grpc.WithNoProxy(), // a lab's web proxy cannot reach its own machines
		grpc.WithTransportCredentials(credentials.NewTLS(&tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS13})),
		grpc.WithPerRPCCredentials(bearer(t.Text())),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(64<<20)),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: PingEvery, Timeout: PingEvery}),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: 100 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: time.Second},
			MinConnectTimeout: PingEvery,
		}))
	return c, err
}

// SetAddresses changes where the coordinator is looked for.
func (c *Conn) SetAddresses(addresses []string) { c.resolver.UpdateState(stateOf(addresses)) }

func stateOf(addresses []string) (state resolver.State) {
	for _, address := range addresses {
		state.Addresses = append(state.Addresses, resolver.Address{Addr: address})
	}
	return state
}

type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

func (bearer) RequireTransportSecurity() bool { return true }

// An explained error keeps its gRPC code.
type explained struct {
	text   string
	status *status.Status
}

func (e explained) Error() string              { return e.text }
func (e explained) GRPCStatus() *status.Status { return e.status }

// Explain puts a call's error in a user's words.
func Explain(err error, addresses []string) error {
	s, ok := status.FromError(err)
	if err == nil || !ok {
		return err
	}
	text, where := s.Message(), strings.Join(addresses, " or ")
	switch {
	case s.Code() != codes.Unavailable:
	case strings.Contains(text, "x509:"): // gRPC keeps only the text
		text = fmt.Sprintf("what answers at %s is not the coordinator that made this token, so nothing was sent to it: check the address and the token", where)
	default:
		text = fmt.Sprintf("no coordinator answers at %s: check that it runs, and that no firewall is in the way (%s)", where, text)
	}
	return explained{text, s}
}
