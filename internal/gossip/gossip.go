// Package gossip lets the machines of a cluster find each other. What it says is
// only a hint: TLS tells who is who, and a worker's stream who holds a shard.
package gossip

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log/slog"
	mathrand "math/rand/v2"
	"net"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/hashicorp/memberlist"
)

const (
	joinEvery     = 3 * time.Second
	joinsAtOnce   = 8
	maxRemembered = 256
)

// A Member is a process that gossips.
type Member struct {
	Name      string   `json:"name"`
	Host      string   `json:"host,omitempty"`
	Addresses []string `json:"addresses,omitempty"` // for gRPC; only a coordinator has them
	Gossip    string   `json:"-"`
}

// Config says how to gossip.
type Config struct {
	Self       Member
	Key        []byte
	Bind       string   // HOST:PORT. With no host, it is this machine's address on the route to a peer.
	Seeds      []string // members to join, the likeliest first
	Remembered []string // from an earlier [Node.Remembered]
	Advertise  net.IP   // for a node bound to all addresses that has no peer yet
	Log        *slog.Logger
}

// A Node is this process's part in the gossip.
type Node struct {
	config Config
	host   string
	port   int
	view   *view
	wake   chan struct{}

	mu   sync.Mutex
	list *memberlist.Memberlist // nil while there is no route to any peer
	ip   net.IP
	peer string
	left bool
}

// Start binds the node's port, if it can tell yet which address that is on.
func Start(config Config) (*Node, error) {
	host, port, err := net.SplitHostPort(config.Bind)
	number, portErr := strconv.ParseUint(port, 10, 16)
	if err != nil || portErr != nil {
		return nil, fmt.Errorf("the gossip address %q must be HOST:PORT or :PORT", config.Bind)
	}
	n := &Node{config: config, host: host, port: int(number), wake: make(chan struct{}, 1)}
	n.view = &view{self: config.Self.Name, members: map[string]Member{}, remembered: config.Remembered}
	return n, n.bind()
}

// Reached tells the node of an address that this machine has exchanged packets with.
func (n *Node) Reached(address string) {
	n.mu.Lock()
	n.peer = address
	n.mu.Unlock()
	if n.bind() == nil { // Run reports a failure
		select {
		case n.wake <- struct{}{}:
		default:
		}
	}
}

// ownIP returns the address that peers can reach, or nil if that is not known yet. Left
// to choose, memberlist takes any private address, such as a container bridge's.
func (n *Node) ownIP() net.IP {
	if bound, err := net.ResolveIPAddr("ip", n.host); err == nil && bound.IP != nil && !bound.IP.IsUnspecified() {
		return bound.IP
	}
	n.mu.Lock()
	current, peer := n.ip, n.peer
	n.mu.Unlock()
	outward, inward := routesTo(peer)
	if peer == "" || len(inward) > 0 { // a peer on this machine answers on any address, even a bridge's
		remembered := n.Remembered()
		outward, inward = routesTo(slices.Concat([]string{peer}, n.config.Seeds, remembered[:min(len(remembered), joinsAtOnce)])...)
	}
	switch {
	case slices.ContainsFunc(outward, current.Equal):
		return current
	case len(outward) > 0:
		return outward[0]
	case n.config.Advertise == nil && len(inward) > 0:
		return inward[0]
	}
	return n.config.Advertise
}

// routesTo returns this machine's addresses towards those peers that are other machines, and towards those that are itself.
func routesTo(peers ...string) (outward, inward []net.IP) {
	for _, peer := range peers {
		conn, err := net.DialTimeout("udp", peer, time.Second) // this sends nothing
		if err != nil {
			continue
		}
		if ip := conn.LocalAddr().(*net.UDPAddr).IP; ip.IsLoopback() || ip.Equal(conn.RemoteAddr().(*net.UDPAddr).IP) {
			inward = append(inward, ip)
		} else {
			outward = append(outward, ip)
		}
		conn.Close()
	}
	return outward, inward
}

// bind starts gossiping, or starts again if this machine's address has changed.
func (n *Node) bind() error {
	ip := n.ownIP()
	n.mu.Lock()
	defer n.mu.Unlock()
	if ip == nil || ip.Equal(n.ip) || n.left {
		return nil
	}
	if n.list != nil {
		_ = n.list.Shutdown() // it only logs
		n.list, n.ip = nil, nil
		n.view.forgetMembers()
	}
	c := memberlist.DefaultLANConfig()
	c.Name = rand.Text() // memberlist ignores a known name at a new address
	c.BindAddr, c.BindPort, c.AdvertiseAddr, c.AdvertisePort = ip.String(), n.port, ip.String(), n.port
	if net.ParseIP(n.host).IsUnspecified() {
		c.BindAddr = n.host
	}
	c.SecretKey, c.Events, c.Delegate = n.config.Key, n.view, metadataOf(n.config.Self)
	c.TCPTimeout, c.Logger = joinEvery, slog.NewLogLogger(n.config.Log.Handler(), slog.LevelDebug)
	list, err := memberlist.Create(c)
	if err != nil {
		return fmt.Errorf("cannot gossip on %s, so give another --gossip: %w", net.JoinHostPort(c.BindAddr, strconv.Itoa(n.port)), err)
	}
	n.list, n.ip, n.port = list, ip, c.BindPort
	return nil
}

// Run keeps joining, since memberlist never heals a partition itself. When ctx ends it leaves.
func (n *Node) Run(ctx context.Context) {
	for ctx.Err() == nil {
		if err := n.bind(); err != nil {
			n.config.Log.Warn("gossip is down", "error", err)
		}
		if list := n.current(); list != nil {
			for _, address := range n.missing() {
				go func() { _, _ = list.Join([]string{address}) }() // memberlist logs a failure, and it is tried again
			}
		}
		select {
		case <-ctx.Done():
		case <-n.wake:
		case <-time.After(joinEvery):
		}
	}
	n.mu.Lock()
	n.left = true
	n.mu.Unlock()
	if list := n.current(); list != nil {
		_ = list.Leave(500 * time.Millisecond) // peers find out in any case
		_ = list.Shutdown()
	}
}

func (n *Node) current() *memberlist.Memberlist {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.list
}

// missing returns a few addresses to join: for a worker that sees no coordinator, or for a coordinator, those it has lost.
func (n *Node) missing() []string {
	members := n.Members()
	if len(n.config.Self.Addresses) == 0 && slices.ContainsFunc(members, func(m Member) bool { return len(m.Addresses) > 0 }) {
		return nil
	}
	present := map[string]bool{}
	for _, m := range members {
		present[m.Gossip] = true
	}
	lost := slices.DeleteFunc(n.Remembered(), func(address string) bool { return present[address] || slices.Contains(n.config.Seeds, address) })
	// The latest are the likeliest to answer, and the rest take turns.
	rest := lost[min(len(lost), joinsAtOnce/2):]
	mathrand.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	return slices.Concat(n.config.Seeds, lost[:min(len(lost), joinsAtOnce)])
}

// Address returns where the node gossips, or "" if it does not yet.
func (n *Node) Address() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.list == nil {
		return ""
	}
	return net.JoinHostPort(n.ip.String(), strconv.Itoa(n.port))
}

// metadata is a memberlist.Delegate that has nothing but a member's description.
type metadata []byte

// metadataOf drops addresses until the rest fits, since memberlist panics on too much.
func metadataOf(self Member) metadata {
	for {
		if data, _ := json.Marshal(self); len(data) <= memberlist.MetaMaxSize {
			return data
		}
		if len(self.Addresses) == 0 {
			return nil
		}
		self.Addresses = self.Addresses[:len(self.Addresses)-1]
	}
}

func (m metadata) NodeMeta(int) []byte           { return m }
func (metadata) NotifyMsg([]byte)                {}
func (metadata) GetBroadcasts(int, int) [][]byte { return nil }
func (metadata) LocalState(bool) []byte          { return nil }
func (metadata) MergeRemoteState([]byte, bool)   {}
