// Package credentials makes a coordinator's certificates and tokens, and connects with them.
package credentials

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Role says what a token may do.
type Role string

// The roles.
const (
	Admin  Role = "admin"
	Reader Role = "reader"
	Worker Role = "worker"
)

// Roles lists them.
var Roles = []Role{Admin, Reader, Worker}

// TokenFile returns where a data directory keeps the token of a role.
func TokenFile(dir string, role Role) string { return filepath.Join(dir, string(role)+".token") }

// A Token is all that a machine needs to find a coordinator, know it, and be let in.
type Token struct {
	Role      Role     `json:"role"`
	Secret    string   `json:"secret"`
	CA        []byte   `json:"ca"`
	Addresses []string `json:"addresses"`
	// Only a worker's token has these.
	Gossip    []string `json:"gossip,omitempty"`
	GossipKey []byte   `json:"gossip_key,omitempty"`
}

const tokenPrefix = "hopsweep1_"

// Text returns the token as its file holds it.
func (t *Token) Text() string {
	data, _ := json.Marshal(t) // strings and bytes always marshal
	return tokenPrefix + base64.RawURLEncoding.EncodeToString(data)
}

// No error quotes a token, since a damaged one may still hold its secret.
var errNotAToken = errors.New("it is not a whole hopsweep token")

// anyToken takes a wrapped token's other lines too, which are longer than words except for the last.
// Quoting may have escaped the gaps between them.
var anyToken = regexp.MustCompile(tokenPrefix + `[\w-]*((` + gap + `[\w-]{12,})+(` + gap + `[\w-]+)?)?`)

const gap = `(\s|\\[nrt])+`

// Redact hides any token in a message, which may quote an argument that was given one by mistake.
func Redact(message string) string { return anyToken.ReplaceAllString(message, "(a token)") }

// ParseToken reads a token, which mail or an editor may have wrapped.
func ParseToken(text string) (*Token, error) {
	encoded, ok := strings.CutPrefix(strings.Join(strings.Fields(strings.TrimPrefix(text, "\ufeff")), ""), tokenPrefix)
	data, err := base64.RawURLEncoding.DecodeString(encoded)
	var t Token
	if !ok || err != nil || json.Unmarshal(data, &t) != nil || !slices.Contains(Roles, t.Role) || t.Secret == "" {
		return nil, errNotAToken
	}
	return &t, nil
}

// ReadToken reads a token's file.
func ReadToken(path string) (*Token, error) {
	if strings.Contains(path, tokenPrefix) {
		return nil, errors.New("a token was given in the place of its file's name: save it in a file, or set HOPSWEEP_TOKEN")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the token: %w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, 64<<10))
	if err != nil {
		return nil, fmt.Errorf("cannot read the token: %w", err)
	}
	token, err := ParseToken(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return token, nil
}
