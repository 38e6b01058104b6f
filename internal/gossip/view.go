package gossip

import (
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/memberlist"
)

// A view follows memberlist's events, whose callbacks must not call it back.
type view struct {
	self       string // this process's member, which it leaves out
	mu         sync.Mutex
	members    map[string]Member
	remembered []string // the latest first
	latest     []string // the addresses of the coordinator that was last seen to join
}

func (v *view) NotifyJoin(node *memberlist.Node) {
	member := Member{Gossip: node.Address()}
	if json.Unmarshal(node.Meta, &member) != nil || member.Name == v.self {
		return
	}
	v.remember(member.Gossip)
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.members[node.Name] = member; len(member.Addresses) > 0 {
		v.latest = member.Addresses
	}
}

func (v *view) NotifyUpdate(node *memberlist.Node) { v.NotifyJoin(node) }

func (v *view) NotifyLeave(node *memberlist.Node) {
	v.mu.Lock()
	defer v.mu.Unlock()
	delete(v.members, node.Name)
}

func (v *view) forgetMembers() {
	v.mu.Lock()
	defer v.mu.Unlock()
	clear(v.members)
}

func (v *view) remember(address string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	others := slices.DeleteFunc(v.remembered, func(other string) bool { return other == address })
	v.remembered = slices.Insert(others[:min(len(others), maxRemembered-1)], 0, address)
}

// Remember adds a member that was heard of in another way than gossip.
func (n *Node) Remember(address string) { n.view.remember(address) }

// Remembered returns the gossip addresses of the latest other members, present or not.
func (n *Node) Remembered() []string {
	n.view.mu.Lock()
	defer n.view.mu.Unlock()
	return slices.Clone(n.view.remembered)
}

// Members returns the others that seem to be alive.
func (n *Node) Members() []Member {
	n.view.mu.Lock()
	defer n.view.mu.Unlock()
	return slices.Collect(maps.Values(n.view.members))
}

// Coordinators returns the gRPC addresses of every coordinator that seems to be alive, and of the last one seen.
func (n *Node) Coordinators() []string {
	n.view.mu.Lock()
	defer n.view.mu.Unlock()
	addresses := slices.Clone(n.view.latest)
	for _, member := range n.view.members {
		addresses = append(addresses, member.Addresses...)
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}
