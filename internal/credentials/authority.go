package credentials

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/subtle"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2/maybe"
)

// ServerName is the name in every coordinator's certificate, so that it can move.
const ServerName = "hopsweep"

// CAFile returns where a data directory keeps the certificate that clients trust.
func CAFile(dir string) string { return filepath.Join(dir, "ca.pem") }

// An Authority is a coordinator's identity, and the tokens that it accepts.
type Authority struct {
	dir    string
	server tls.Certificate
	ca     []byte
	tokens map[Role]*Token
}

// Load reads the secrets of a data directory, and makes any that it lacks. Tokens are written by Publish.
func Load(dir string) (*Authority, error) {
	ca, err := loadCA(filepath.Join(dir, "ca.key"))
	if err != nil {
		return nil, err
	}
	a := &Authority{dir: dir, ca: ca.Certificate[0], tokens: map[Role]*Token{}}
	a.server, err = certify(&x509.Certificate{DNSNames: []string{ServerName}, KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}}, &ca)
	if err != nil {
		return nil, err
	}
	for _, role := range Roles {
		token, err := ReadToken(TokenFile(dir, role))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			token = &Token{Role: role, Secret: rand.Text()}
			if role == Worker {
				token.GossipKey = make([]byte, 32)
				rand.Read(token.GossipKey)
			}
		case err != nil:
			return nil, fmt.Errorf("%w; remove the file to get a new token", err)
		case token.Role != role:
			return nil, fmt.Errorf("%s holds the %s token; remove the file to get a new one", TokenFile(dir, role), token.Role)
		}
		a.tokens[role] = token
	}
	return a, nil
}

// loadCA keeps the key and its certificate in one file, so that a crash cannot leave one without the other.
func loadCA(path string) (tls.Certificate, error) {
	ca, err := tls.LoadX509KeyPair(path, path)
	if !errors.Is(err, fs.ErrNotExist) {
		if err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
		return ca, err
	}
	ca, err = certify(&x509.Certificate{Subject: pkix.Name{CommonName: "hopsweep CA"}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}, nil)
	if err != nil {
		return ca, err
	}
	key, err := x509.MarshalPKCS8PrivateKey(ca.PrivateKey)
	if err != nil {
		return ca, err
	}
	return ca, writeIfChanged(path, append(armour("PRIVATE KEY", key), armour("CERTIFICATE", ca.Certificate[0])...), 0o600)
}

func armour(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}

// certify makes a key and its certificate, signed by itself if there is no parent. It holds
// at any date, since a lab machine's clock may be wrong and nobody is there to renew it.
func certify(template *x509.Certificate, parent *tls.Certificate) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	if parent == nil {
		parent = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.NotBefore, template.NotAfter = time.Unix(0, 0), time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC)
	der, err := x509.CreateCertificate(rand.Reader, template, parent.Leaf, key.Public(), parent.PrivateKey)
	if err != nil {
		return tls.Certificate{}, err
	}
	leaf, err := x509.ParseCertificate(der)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}

// Publish writes ca.pem and the tokens, with the addresses that the coordinator has now. Older copies stay valid.
func (a *Authority) Publish(addresses, gossip []string) error {
	a.tokens[Worker].Gossip = gossip
	err := writeIfChanged(CAFile(a.dir), armour("CERTIFICATE", a.ca), 0o644)
	for role, token := range a.tokens {
		token.CA, token.Addresses = a.ca, addresses
		err = errors.Join(err, writeIfChanged(TokenFile(a.dir, role), []byte(token.Text()+"\n"), 0o600))
	}
	return err
}

// writeIfChanged lets a coordinator start again on a full disk.
func writeIfChanged(path string, data []byte, mode fs.FileMode) error {
	if old, err := os.ReadFile(path); err == nil && subtle.ConstantTimeCompare(old, data) == 1 {
		return nil
	}
	return maybe.WriteFile(path, data, mode)
}

// TLS returns the server's configuration.
func (a *Authority) TLS() *tls.Config {
	return &tls.Config{Certificates: []tls.Certificate{a.server}, MinVersion: tls.VersionTLS13}
}

// GossipKey returns the key that encrypts gossip.
func (a *Authority) GossipKey() []byte { return a.tokens[Worker].GossipKey }

// RoleOf returns the role of a token's text, if it is one of this coordinator's.
func (a *Authority) RoleOf(text string) (Role, bool) {
	token, err := ParseToken(text)
	if err != nil || subtle.ConstantTimeCompare([]byte(token.Secret), []byte(a.tokens[token.Role].Secret)) != 1 {
		return "", false
	}
	return token.Role, true
}
