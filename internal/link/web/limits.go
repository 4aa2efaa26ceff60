package web

import "time"

// The limits on what a client may ask. docs/http.md lists them: change both together.
const (
	maxHeader   = 16 << 10 // bytes
	maxBody     = 64 << 10 // bytes in a request's body or a socket's message
	maxControls = 256      // in one request
	maxSignals  = 1024     // in one request or subscription

	maxConnections = 256 // HTTP connections, sockets aside
	maxSockets     = 64

	requestRate = 1000 // a second, from all clients together, and the most in one burst
	messageRate = 250  // a second on one socket, and the most in one burst
	editRate    = 50   // edits and new drafts a second, from all clients together, and the most in one burst
	costlyWork  = 10   // what stages, a map, a drawing, a catalogue, a draft or a subscription counts for against those rates

	defaultFrameRate = 20 // a second
	minFrameRate     = 0.1
	maxFrameRate     = 100

	// sendBuffer is kept small, in bytes, so that a slow reader loses frames instead of falling minutes behind.
	sendBuffer = 32 << 10

	readTimeout     = 10 * time.Second
	writeTimeout    = 15 * time.Second
	idleTimeout     = time.Minute
	commandTimeout  = 5 * time.Second
	editorTimeout   = 10 * time.Second // waiting for the editor to finish other work
	shutdownTimeout = time.Second

	pingInterval = time.Second
	pongTimeout  = 30 * time.Second
	holdTimeout  = 2 * time.Second // a deflected axis outlives an unanswered ping by this long
)
