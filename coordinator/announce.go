package coordinator

import (
	"cmp"
	"crypto/rand"
	"net"
	"slices"
	"strconv"

	"github.com/hopsweep/hopsweep/internal/gossip"
)

// announce starts gossip, and writes the coordinator's addresses into its tokens.
func (c *Coordinator) announce(config Config) error {
	bound := c.listener.Addr().(*net.TCPAddr)
	own, gossipHost := []string{bound.IP.String()}, bound.IP.String()
	if bound.IP.IsUnspecified() {
		own, gossipHost = ownAddresses(), "0.0.0.0"
	}
	hosts := own
	if config.Advertise != "" {
		hosts = []string{config.Advertise}
	}
	c.Addresses = withPort(hosts, strconv.Itoa(bound.Port))

	if host, port, err := net.SplitHostPort(cmp.Or(config.Gossip, ":"+c.portAfter(config, 1))); err == nil {
		gossipHost = cmp.Or(host, gossipHost)
		config.Gossip = net.JoinHostPort(gossipHost, port)
	}
	var err error
	c.node, err = gossip.Start(gossip.Config{
		Self: gossip.Member{Name: rand.Text(), Addresses: c.Addresses}, Key: c.authority.GossipKey(),
		Bind: config.Gossip, Advertise: net.ParseIP(own[0]), Remembered: c.store.Members(), Log: c.log,
	})
	if err != nil {
		return err
	}
	c.GossipAddresses = []string{c.node.Address()}
	if net.ParseIP(gossipHost).IsUnspecified() || config.Advertise != "" {
		_, port, _ := net.SplitHostPort(c.node.Address())
		c.GossipAddresses = withPort(hosts, port)
	}
	return c.authority.Publish(c.Addresses, c.GossipAddresses)
}

// portAfter returns a port some way after the API's, or any free one if that is what the API was given.
func (c *Coordinator) portAfter(config Config, distance int) string {
	if _, asked, _ := net.SplitHostPort(config.Listen); asked == "0" {
		return asked
	}
	return strconv.Itoa(c.listener.Addr().(*net.TCPAddr).Port + distance)
}

func withPort(hosts []string, port string) (addresses []string) {
	for _, host := range hosts {
		addresses = append(addresses, net.JoinHostPort(host, port))
	}
	return addresses
}

// ownAddresses returns a few of this machine's addresses. Which of them a lab can reach
// cannot be known here, so a client tries them all, and TLS tells it which is right.
func ownAddresses() []string {
	var likely, others []string
	interfaces, _ := net.Interfaces() // with none known, loopback is left
	for _, i := range interfaces {
		addresses, _ := i.Addrs()
		for _, address := range addresses {
			switch network, ok := address.(*net.IPNet); {
			case !ok || i.Flags&net.FlagUp == 0 || !network.IP.IsGlobalUnicast():
			case network.IP.To4() != nil && i.Flags&net.FlagRunning != 0:
				likely = append(likely, network.IP.String())
			default:
				others = append(others, network.IP.String())
			}
		}
	}
	if all := slices.Concat(likely, others); len(all) > 0 {
		return all[:min(len(all), 8)]
	}
	return []string{"127.0.0.1"}
}
