package proxy

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/gantry-sim/gantry/internal/arena/stream"
	"github.com/gantry-sim/gantry/internal/door"
)

// ListenOptions say where a proxy listens, and with which certificate.
type ListenOptions struct {
	Addr              string // stream.DefaultAddress if it is empty
	CertFile, KeyFile string // PEM; with none, the proxy makes a certificate and keeps it with the accounts
}

// Listener is a port, which takes TLS from anywhere and plain TCP from loopback.
type Listener struct {
	Addr        *net.TCPAddr
	Fingerprint string
	TLS         *tls.Config // not to be changed

	socket  net.Listener
	vouched string // the host name for which an authority vouches, if any
}

// Listen opens a port, and serves it until the proxy closes.
func (s *Proxy) Listen(o ListenOptions) (*Listener, error) {
	certificate, err := s.certificate(o)
	if err != nil {
		return nil, err
	}
	socket, err := net.Listen("tcp", cmp.Or(o.Addr, stream.DefaultAddress))
	if err != nil {
		return nil, err
	}
	l := &Listener{Addr: socket.Addr().(*net.TCPAddr), Fingerprint: stream.Fingerprint(certificate.Certificate[0]), socket: socket, vouched: vouchedName(certificate)}
	l.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12, SessionTicketsDisabled: true}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		socket.Close()
		return nil, closing
	}
	s.listeners = append(s.listeners, l)
	s.running.Go(func() { s.listen(socket, entrance{tls: l.TLS}) })
	return l, nil
}

func (s *Proxy) listen(socket net.Listener, by entrance) {
	for s.ctx.Err() == nil {
		c, err := socket.Accept()
		if err == nil {
			// Left alone, the system would keep megabytes of stale ticks for each client that pauses.
			_ = c.(*net.TCPConn).SetWriteBuffer(behindAt)
			s.accept(c, by)
		} else if !errors.Is(err, net.ErrClosed) { // out of descriptors, most likely
			s.fault("crowd", "the port", err)
			time.Sleep(50 * time.Millisecond)
		}
	}
}

// Addresses returns what to give to players. The first works on this machine.
func (l *Listener) Addresses() []string {
	port := strconv.Itoa(l.Addr.Port)
	pinned := func(ip net.IP) string {
		return stream.Address{Host: ip.String(), Port: port, TLS: true, Fingerprint: l.Fingerprint}.String()
	}
	var list []string
	switch ip := l.Addr.IP; {
	case ip.IsLoopback():
		list = []string{l.Addr.String()}
	case ip.IsUnspecified():
		list = []string{net.JoinHostPort("127.0.0.1", port)}
		for _, ip := range door.LANAddresses() {
			list = append(list, pinned(ip))
		}
	default:
		list = []string{pinned(ip)}
	}
	if l.vouched != "" {
		list = append(list, stream.Address{Host: l.vouched, Port: port, TLS: true}.String())
	}
	return list
}

func vouchedName(c tls.Certificate) string {
	chain := x509.NewCertPool()
	for _, der := range c.Certificate[1:] {
		if link, err := x509.ParseCertificate(der); err == nil {
			chain.AddCert(link)
		}
	}
	for _, name := range c.Leaf.DNSNames {
		if _, err := c.Leaf.Verify(x509.VerifyOptions{DNSName: name, Intermediates: chain}); err == nil && !strings.Contains(name, "*") {
			return name
		}
	}
	return ""
}

func (s *Proxy) certificate(o ListenOptions) (tls.Certificate, error) {
	if o.CertFile != "" || o.KeyFile != "" {
		if o.CertFile == "" {
			return tls.Certificate{}, errors.New("a key needs its certificate too")
		}
		c, err := tls.LoadX509KeyPair(o.CertFile, cmp.Or(o.KeyFile, o.CertFile))
		if err != nil {
			err = fmt.Errorf("%s and its key must be a certificate and its private key, in PEM: %w", o.CertFile, err)
		}
		return c, err
	}
	both, err := newCertificate()
	if err == nil {
		both, err = s.store.Keep("certificate", both)
	}
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("the proxy's certificate: %w", err)
	}
	return tls.X509KeyPair([]byte(both), []byte(both))
}

// newCertificate returns a self-signed certificate and its key, in PEM. Clients know it by its fingerprint, so it need not expire.
func newCertificate() (string, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return "", err
	}
	form := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Gantry arena"}, NotBefore: time.Unix(0, 0), NotAfter: time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, form, form, key.Public(), key)
	if err != nil {
		return "", err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})) + string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})), err
}
