package queue

import (
	"errors"
	"net"
	"os"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// maxWorkers bounds the embedded server's connections.
const maxWorkers = 4096

// Server is a NATS server with JetStream, in this process.
type Server struct {
	Addr   *net.TCPAddr
	Token  string // empty if only this machine can reach it
	server *server.Server
	dir    string
}

// Listen starts a server. Unless the address is of loopback, it calls token, and lets in only those who know that.
func Listen(address string, token func() string) (*Server, error) {
	// The server only logs why it cannot listen, so the address is tried first.
	l, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	s := &Server{Addr: l.Addr().(*net.TCPAddr)}
	if err := l.Close(); err != nil {
		return nil, err
	}
	if !s.Addr.IP.IsLoopback() {
		s.Token = token()
	}
	if s.dir, err = os.MkdirTemp("", "gantry-queue-"); err != nil { // it insists on one, even for streams in memory
		return nil, err
	}
	options := &server.Options{
		Host: s.Addr.IP.String(), Port: s.Addr.Port, Authorization: s.Token, MaxConn: maxWorkers, NoSigs: true, NoLog: true,
		JetStream: true, StoreDir: s.dir, JetStreamMaxMemory: 2 * maxInputs, JetStreamMaxStore: 1 << 20,
	}
	if _, port, _ := net.SplitHostPort(address); port == "0" {
		options.Port = server.RANDOM_PORT
	}
	if s.server, err = server.NewServer(options); err != nil {
		return nil, errors.Join(err, os.RemoveAll(s.dir))
	}
	if s.server.Start(); !s.server.ReadyForConnections(patience) {
		s.Close()
		return nil, errors.New("the NATS server did not start; try again, or with another port")
	}
	s.Addr.Port = s.server.Addr().(*net.TCPAddr).Port
	return s, nil
}

// Connect connects with no socket.
func (s *Server) Connect() (*Conn, error) {
	return connect("", func(string) {}, nats.InProcessServer(s.server), nats.Token(s.Token))
}

// Close stops the server.
func (s *Server) Close() {
	s.server.Shutdown()
	s.server.WaitForShutdown()
	_ = os.RemoveAll(s.dir) // it holds nothing
}
