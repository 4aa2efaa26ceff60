package peer

import (
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"math/big"
	"time"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/gantry-sim/gantry/internal/monitor"
	"github.com/gantry-sim/gantry/internal/share"
	wire "github.com/gantry-sim/gantry/internal/wire/peer"
)

// alpn has no version in it, so that a mismatch gets as far as a refusal in words.
const alpn = "gantry-peer"

// maxGreeting bounds a message of the handshake, in bytes.
const maxGreeting = 2048

// hostTLS makes a certificate for this run. No one vouches for it: the password does that job.
func hostTLS() (*tls.Config, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().AddDate(10, 0, 0)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	return &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}, NextProtos: []string{alpn}}, err
}

func peerTLS() *tls.Config { return &tls.Config{InsecureSkipVerify: true, NextProtos: []string{alpn}} }

// stretch makes each guess at a password cost 19 MiB and two passes over them.
func stretch(password string, salt []byte) []byte {
	if password == "" {
		return nil
	}
	return argon2.IDKey([]byte(norm.NFC.String(password)), salt, 2, 19<<10, 1, sha256.Size)
}

// prove signs a secret that only the two ends of this TLS session have. So a proof is no use on
// another connection, and a go-between, who has two sessions, cannot pass one on.
func (c *conn) prove(key []byte, role string) []byte {
	state := c.quic.ConnectionState().TLS
	secret, err := state.ExportKeyingMaterial("EXPORTER-gantry-peer-"+role, nil, sha256.Size)
	if err != nil { // TLS 1.3 always has one; with no proof that matches, the handshake fails
		secret = []byte(rand.Text())
	}
	mac := hmac.New(sha256.New, key)
	mac.Write(secret)
	return mac.Sum(nil)
}

func (c *conn) say(m wire.Message) error {
	c.monitor.Message(monitor.Out, c, "%s", wire.Describe(m))
	return c.write(c.codec.Append(nil, m))
}

// expect reads the next message of the handshake.
func expect[M wire.Message](c *conn) (none M, err error) {
	_ = c.stream.SetReadDeadline(time.Now().Add(share.Silence)) // it cannot fail
	defer func() { _ = c.stream.SetReadDeadline(time.Time{}) }()
	message, err := c.read(maxGreeting)
	if err != nil {
		return none, err
	}
	m, err := c.codec.Decode(message)
	if err != nil {
		return none, refusal("rubbish", "it sent %v", err)
	}
	c.monitor.Message(monitor.In, c, "%s", wire.Describe(m))
	if m, ok := m.(M); ok {
		return m, nil
	}
	return none, refusal("rubbish", "it sent a message out of turn")
}

// admit is the host's side of the handshake.
func (s *Server) admit(c *conn) error {
	hello, err := expect[*wire.Hello](c)
	if err != nil {
		return err
	}
	if hello.Protocol != wire.ProtocolVersion || hello.Snapshot != wire.SnapshotVersion {
		return refusal("version", "the host has protocol version %d and snapshot version %d, and the peer has protocol version %d and snapshot version %d; use the same Gantry on both",
			wire.ProtocolVersion, wire.SnapshotVersion, hello.Protocol, hello.Snapshot)
	}
	if err := c.say(&wire.Challenge{Salt: s.salt}); err != nil {
		return err
	}
	proof, err := expect[*wire.Proof](c)
	if err != nil {
		return err
	}
	if err := s.guesses.judge(c.quic.RemoteAddr(), hmac.Equal(proof.MAC, c.prove(s.key, "peer"))); err != nil {
		return err
	}
	return c.say(&wire.Welcome{MAC: c.prove(s.key, "host"), Scenario: s.config.Scenario, Running: s.config.Margins.Running, Stop: s.config.Margins.Stop})
}

// greet is the peer's side. It says nothing of its own until the host has proved itself.
func greet(c *conn, password string) (*wire.Welcome, error) {
	if err := c.say(&wire.Hello{Protocol: wire.ProtocolVersion, Snapshot: wire.SnapshotVersion}); err != nil {
		return nil, err
	}
	challenge, err := expect[*wire.Challenge](c)
	switch {
	case err != nil:
		return nil, err
	case len(challenge.Salt) > 0 && password == "":
		return nil, refusal("password", "the host wants a password; set %s", keyPassword)
	case len(challenge.Salt) == 0 && password != "":
		return nil, refusal("password", "the host has no password, so it may not be the one that you mean; to join it anyway, add --set %s=", keyPassword)
	}
	key := stretch(password, challenge.Salt)
	if err := c.say(&wire.Proof{MAC: c.prove(key, "peer")}); err != nil {
		return nil, err
	}
	welcome, err := expect[*wire.Welcome](c)
	switch {
	case err != nil:
		return nil, err
	case !hmac.Equal(welcome.MAC, c.prove(key, "host")):
		return nil, refusal("password", "the host does not know the password, so it is not the one that you mean")
	case checkMargins(share.Margins{Running: welcome.Running, Stop: welcome.Stop}) != nil:
		return nil, refusal("rubbish", "the host's margins are out of range")
	}
	return welcome, nil
}
