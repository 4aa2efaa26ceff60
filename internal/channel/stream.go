package channel

import "net/http"

func (c *Channel) stream(w http.ResponseWriter, _ *http.Request) {
	c.refuse(w, http.StatusServiceUnavailable, "no stream")
}
