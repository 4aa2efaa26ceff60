package channel

import (
	"encoding/json"
	"net/http"

	"github.com/gantry-sim/gantry/internal/ig"
)

const api = "/api/v1/channel"

// Routes are the channel's own, by method and path. Whoever serves them must guard them.
func (c *Channel) Routes() map[string]http.Handler {
	routes := map[string]http.Handler{
		"GET " + api:             http.HandlerFunc(c.describe),
		"GET " + api + "/stream": http.HandlerFunc(c.stream),
	}
	if !c.options.Window {
		routes["POST "+api+"/start"] = http.HandlerFunc(c.startByHand)
		routes["POST "+api+"/stop"] = http.HandlerFunc(c.stopByHand)
	}
	return routes
}

func (c *Channel) describe(w http.ResponseWriter, _ *http.Request) {
	answer(w, http.StatusOK, c.Summary())
}

func (c *Channel) startByHand(w http.ResponseWriter, r *http.Request) {
	if !c.Start() {
		c.refuse(w, http.StatusConflict, "a host has started this channel, and only the host can restart it")
		return
	}
	c.describe(w, r)
}

func (c *Channel) stopByHand(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	if c.mode == ig.Stealth {
		c.reset(ig.Dashboard)
	}
	coupled := c.mode == ig.Coupled
	c.mu.Unlock()
	if coupled {
		c.refuse(w, http.StatusConflict, "a host has started this channel, and only the host can restart it")
		return
	}
	c.describe(w, r)
}

// refuse counts an error and answers with it.
func (c *Channel) refuse(w http.ResponseWriter, status int, message string) {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		c.Fault("forbidden", message)
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		c.Fault("overLimit", message)
	default:
		c.Fault("badRequest", message)
	}
	answer(w, status, map[string]string{"error": message})
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
}
