package page

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/gantry-sim/gantry/internal/jsonapi"
	wire "github.com/gantry-sim/gantry/internal/wire/arena"
)

// Limits of signing in. One more than maxSignIns ends the oldest.
const (
	maxSignIns = 64
	signInLife = 12 * time.Hour
)

// signIns are who has signed in, oldest first. Only the hash of each token is kept.
type signIns struct {
	mu   sync.Mutex
	list []signIn
}

type signIn struct {
	hash  [sha256.Size]byte
	name  string
	ends  time.Time
	holds func() bool // its password has not been changed
}

func (s *signIns) add(name string, holds func() bool) (token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	token = rand.Text()
	s.list = slices.Delete(s.list, 0, max(0, len(s.list)+1-maxSignIns))
	s.list = append(s.list, signIn{sha256.Sum256([]byte(token)), name, time.Now().Add(signInLife), holds})
	return token
}

// find returns "" for a token that is not good.
func (s *signIns) find(token string) (name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	hash := sha256.Sum256([]byte(token))
	if i := slices.IndexFunc(s.list, func(in signIn) bool { return in.hash == hash }); i >= 0 && time.Now().Before(s.list[i].ends) && s.list[i].holds() {
		return s.list[i].name
	}
	return ""
}

func (s *signIns) remove(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	hash := sha256.Sum256([]byte(token))
	s.list = slices.DeleteFunc(s.list, func(in signIn) bool { return in.hash == hash })
}

func source(r *http.Request) netip.Addr {
	from, _ := netip.ParseAddrPort(r.RemoteAddr) // the zero value is no loopback address
	return from.Addr().Unmap()
}

// private reports whether no one on the network could have read a request.
func private(r *http.Request) bool { return r.TLS != nil || source(r).IsLoopback() }

// cookie is named for the port, because two servers on one machine share their cookies.
func (s *Server) cookie(r *http.Request, token string) *http.Cookie {
	return &http.Cookie{
		Name: "gantry_admin_" + strconv.Itoa(s.Addr.Port), Value: token, Path: api,
		HttpOnly: true, Secure: r.TLS != nil, SameSite: http.SameSiteStrictMode,
	}
}

func (s *Server) token(r *http.Request) string {
	if c, err := r.Cookie(s.cookie(r, "").Name); err == nil && private(r) {
		return c.Value
	}
	return ""
}

type password struct {
	Name     string `json:"name"`
	Password string `json:"password"`
}

func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	if !private(r) {
		refuse(w, http.StatusForbidden, "a password may not cross the network in the clear: sign in over HTTPS, or on the arena's own machine")
		return
	}
	jsonapi.Post(`{"name": "admin", "password": "…"}`, func(r *http.Request, who *password) (any, error) {
		if len(who.Name) > wire.MaxPassword || len(who.Password) > wire.MaxPassword {
			return nil, jsonapi.Errorf(http.StatusBadRequest, "a name or a password may have at most %d bytes", wire.MaxPassword)
		}
		account, holds, err := s.options.Proxy.Authenticate(r.Context(), source(r), who.Name, who.Password)
		if err != nil {
			return nil, statusOf(err)
		}
		if account.Role != wire.AdminRole {
			return nil, notAdmin(account.Name)
		}
		http.SetCookie(w, s.cookie(r, s.signIns.add(account.Name, holds)))
		return map[string]string{"admin": account.Name}, nil
	}).ServeHTTP(w, r)
}

func notAdmin(name string) error {
	return jsonapi.Errorf(http.StatusForbidden, "%s is not an admin", name)
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request) {
	s.signIns.remove(s.token(r))
	gone := s.cookie(r, "")
	gone.MaxAge = -1
	http.SetCookie(w, gone)
	w.WriteHeader(http.StatusNoContent)
}

// as runs work on a connection in the name of whoever signed in. The proxy checks each of its requests.
func (s *Server) as(ctx context.Context, r *http.Request, work func(c *client, name string) error) error {
	name := s.signIns.find(s.token(r))
	if name == "" {
		return jsonapi.Errorf(http.StatusUnauthorized, "sign in as an admin first")
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	c, err := s.connect(ctx, wire.Credentials{As: wire.AsObserver, Name: name}, func(*wire.Packet) {})
	if err != nil {
		return statusOf(err)
	}
	defer c.close()
	return statusOf(work(c, name))
}

// admin returns who signed in, if the proxy says that they are still an admin.
func (s *Server) admin(ctx context.Context, r *http.Request) (admin string, err error) {
	err = s.as(ctx, r, func(c *client, name string) error {
		answer, err := c.ask(wire.Packet{Command: wire.QueryAccount, Payload: wire.AppendString(nil, name)})
		if admin = name; err == nil && answer.Account().Role != wire.AdminRole {
			err = notAdmin(name)
		}
		return err
	})
	return admin, err
}
