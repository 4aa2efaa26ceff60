package stream

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"time"
)

// Where a proxy listens, unless it is told otherwise.
const (
	DefaultPort    = "8390"
	DefaultAddress = "127.0.0.1:" + DefaultPort
)

// dialTimeout bounds connecting and the TLS handshake.
const dialTimeout = 15 * time.Second

// ErrImpostor is the error for a server whose certificate does not match the address's fingerprint.
var ErrImpostor = errors.New("its certificate does not match the fingerprint in the address, so it may be an impostor; ask the host for the address again")

// Address is where a proxy is, and how to know it.
type Address struct {
	Host, Port  string
	TLS         bool
	Fingerprint string // if empty, the system's authorities must vouch for the host
}

// fingerprintBytes is how much of a certificate's SHA-256 an address carries.
const fingerprintBytes = 16

// Fingerprint returns what an address carries of a certificate in DER.
func Fingerprint(der []byte) string {
	sum := sha256.Sum256(der)
	return hex.EncodeToString(sum[:fingerprintBytes])
}

// ParseAddress reads [tcp://|tls://]HOST[:PORT][/FINGERPRINT]. With neither scheme nor fingerprint,
// a loopback host means plain TCP and any other means TLS. The empty text is DefaultAddress.
func ParseAddress(text string) (Address, error) {
	bad := func(why string) (Address, error) {
		return Address{}, fmt.Errorf("%q is not an arena's address: %s", text, why)
	}
	rest := strings.ToLower(strings.TrimSpace(text))
	if rest == "" {
		rest = DefaultAddress
	}
	scheme, after, found := strings.Cut(rest, "://")
	if !found {
		scheme, after = "", rest
	} else if scheme != "tcp" && scheme != "tls" {
		return bad("write HOST:PORT or HOST:PORT/FINGERPRINT, as the proxy prints it")
	}
	var a Address
	var err error
	rest, a.Fingerprint, _ = strings.Cut(after, "/")
	if a.Host, a.Port, err = net.SplitHostPort(rest); err != nil {
		a.Host, a.Port = strings.Trim(rest, "[]"), DefaultPort
	}
	_, notIP := netip.ParseAddr(a.Host)
	port, err := strconv.ParseUint(a.Port, 10, 16)
	sum, notHex := hex.DecodeString(a.Fingerprint)
	a.TLS = scheme == "tls" || scheme == "" && (a.Fingerprint != "" || !loopbackName(a.Host))
	switch {
	case a.Host == "" || strings.ContainsAny(a.Host, " \t\r\n[]") || notIP != nil && strings.Contains(a.Host, ":"):
		return bad("it needs a host, as in " + DefaultAddress)
	case err != nil || port == 0:
		return bad("the port must be from 1 to 65535")
	case a.Fingerprint != "" && (notHex != nil || len(sum) != fingerprintBytes):
		return bad("the fingerprint after the / must be 32 hexadecimal digits")
	case !a.TLS && (a.Fingerprint != "" || !loopbackName(a.Host)):
		return bad("plain TCP is for loopback only, and has no fingerprint; leave out tcp://")
	}
	return a, nil
}

// String is the shortest text that ParseAddress reads as a.
func (a Address) String() string {
	text := net.JoinHostPort(a.Host, a.Port)
	switch {
	case a.Fingerprint != "":
		return text + "/" + a.Fingerprint
	case a.TLS && loopbackName(a.Host):
		return "tls://" + text
	}
	return text
}

func loopbackName(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

// IP returns the address of a connection's end, which is not valid for a pipe.
func IP(end net.Addr) netip.Addr {
	if tcp, ok := end.(*net.TCPAddr); ok {
		return tcp.AddrPort().Addr().Unmap()
	}
	return netip.Addr{}
}

// Dial connects to the proxy at an address that ParseAddress reads.
func Dial(ctx context.Context, address string) (net.Conn, error) {
	a, err := ParseAddress(address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	at := net.JoinHostPort(a.Host, a.Port)
	c, err := new(net.Dialer).DialContext(ctx, "tcp", at)
	if err != nil {
		return nil, fmt.Errorf("no arena answers at %s: %w", at, err)
	}
	secured, err := a.secure(ctx, c)
	if err != nil {
		c.Close()
		return nil, fmt.Errorf("the arena at %s: %w", at, err)
	}
	return secured, nil
}

func (a Address) secure(ctx context.Context, c net.Conn) (net.Conn, error) {
	if !a.TLS {
		if !IP(c.RemoteAddr()).IsLoopback() { // a resolver may say anything of "localhost"
			return nil, errors.New("plain TCP is for loopback only")
		}
		return c, nil
	}
	config := &tls.Config{ServerName: a.Host, MinVersion: tls.VersionTLS12}
	if a.Fingerprint != "" {
		config.InsecureSkipVerify = true // the fingerprint stands in for an authority
		config.VerifyConnection = func(s tls.ConnectionState) error {
			if Fingerprint(s.PeerCertificates[0].Raw) != a.Fingerprint {
				return ErrImpostor
			}
			return nil
		}
	}
	secured := tls.Client(c, config)
	err := secured.HandshakeContext(ctx)
	if unknown := new(tls.CertificateVerificationError); errors.As(err, &unknown) {
		err = fmt.Errorf("no authority vouches for it; use the whole address that the proxy prints, with its /FINGERPRINT (%w)", err)
	}
	return secured, err
}
