package door

import (
	"crypto/subtle"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'self'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// cookieLife outlasts a tablet's browser being closed; the token itself dies with the server.
const cookieLife = 30 * 24 * time.Hour

// Guard passes on only the requests that the user could have meant.
func (d *Door) Guard(next http.Handler, refuse Refuser) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentPolicy)
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")

		switch {
		case d.Token == "" && !isLoopback((&url.URL{Host: r.Host}).Hostname()):
			// A site that points its own name at 127.0.0.1 is its own origin, so only Host gives it away.
			// With a token any name will do: that site has neither the token nor the cookie.
			refuse(w, http.StatusForbidden, "this server answers only to localhost and loopback addresses")
		case crossOrigin(r):
			refuse(w, http.StatusForbidden, "pages from another origin may not use this server")
		case d.Token == "" || r.URL.Path == "/healthz":
			next.ServeHTTP(w, r)
		case isPage(r) && d.isToken(r.URL.Query().Get("token")):
			d.signIn(w, r)
		case d.authorized(r):
			next.ServeHTTP(w, r)
		default:
			h.Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized,
				"the token is missing or old: open the address that Gantry printed, or send its token as a bearer token")
		}
	})
}

// crossOrigin reports whether a browser made the request for another origin's page. Following a link to a page is
// allowed, since the other origin learns nothing by it. net/http's CrossOriginProtection would pass every GET,
// and so the WebSocket too.
func crossOrigin(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		if u, err := url.Parse(origin); err != nil || u.Host == "" || !strings.EqualFold(u.Host, r.Host) {
			return true
		}
	}
	switch r.Header.Get("Sec-Fetch-Site") {
	case "", "none", "same-origin":
		return false
	}
	return !isPage(r) || r.Header.Get("Sec-Fetch-Dest") != "document"
}

func isPage(r *http.Request) bool {
	return r.Method == http.MethodGet && (pageNames[r.URL.Path] != "" || strings.HasSuffix(r.URL.Path, ".html"))
}

func (d *Door) isToken(s string) bool {
	return subtle.ConstantTimeCompare([]byte(s), []byte(d.Token)) == 1
}

func (d *Door) authorized(r *http.Request) bool {
	if cookie, err := r.Cookie(d.cookieName()); err == nil && d.isToken(cookie.Value) {
		return true
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return d.isToken(token)
	}
	return d.isToken(r.URL.Query().Get("token"))
}

// cookieName holds the port, because two servers on one machine share their cookies.
func (d *Door) cookieName() string { return "gantry_" + strconv.Itoa(d.Addr.Port) }

// signIn moves the token from the address bar, where others can read it, to a cookie.
func (d *Door) signIn(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, &http.Cookie{
		Name: d.cookieName(), Value: d.Token, Path: "/",
		MaxAge: int(cookieLife.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
	})
	query := r.URL.Query()
	query.Del("token")
	to := url.URL{Path: "/" + strings.TrimLeft(r.URL.Path, "/"), RawQuery: query.Encode()}
	http.Redirect(w, r, to.String(), http.StatusSeeOther)
}
