package krpc

import "slices"

// Limits on a request.
const (
	MaxCalls     = 4096
	MaxArguments = 64
)

// The kinds of connection.
const (
	ForCalls   = 0
	ForStreams = 1
)

// Hello is a ConnectionRequest, the first message on a TCP connection.
type Hello struct {
	Kind     uint64
	Name, ID []byte
	Protocol uint64 // 0 from a client before 0.7
	Wrapped  bool   // it came in the envelope of protocol 2, and nothing else is read
}

// Append adds the message.
func (h Hello) Append(b []byte) []byte {
	return appendUint(appendText(appendText(appendUint(b, 1, h.Kind), 2, h.Name), 3, h.ID), 4, h.Protocol)
}

// Unmarshal decodes the message.
func (h *Hello) Unmarshal(b []byte) error {
	*h = Hello{}
	f := Read(b)
	for f.Next() {
		switch {
		case f.IsVarint(1):
			h.Kind = f.Uint
		case f.IsBytes(2):
			h.Name = f.Bytes
		case f.IsBytes(3):
			h.ID = f.Bytes
		case f.IsVarint(4):
			h.Protocol = f.Uint
		case f.IsBytes(4):
			h.Wrapped = true
		case f.Number <= 4:
			return ErrMalformed
		}
	}
	return f.Err
}

// The statuses of a Welcome.
const (
	OK = iota
	Malformed
	Timeout
	WrongKind
	WrongProtocol
)

// Welcome is a ConnectionResponse.
type Welcome struct {
	Status      uint64
	Message, ID []byte
	Protocol    uint64
	Wrapped     bool // in the envelope of protocol 2, so that such a client can read a refusal
}

// Append adds the message.
func (w Welcome) Append(b []byte) []byte {
	if w.Wrapped {
		w.Wrapped = false
		return appendEach(b, 5, w)
	}
	return Hello{Kind: w.Status, Name: w.Message, ID: w.ID, Protocol: w.Protocol}.Append(b)
}

// Unmarshal decodes the message, whose fields are laid out like a Hello's.
func (w *Welcome) Unmarshal(b []byte) error {
	var h Hello
	err := h.Unmarshal(b)
	*w = Welcome{Status: h.Kind, Message: h.Name, ID: h.ID, Protocol: h.Protocol}
	return err
}

// Argument is one argument of a call.
type Argument struct {
	Position uint32
	Value    []byte
	Null     bool
}

// Append adds the message.
func (a Argument) Append(b []byte) []byte {
	return appendFlag(appendText(appendUint(b, 1, uint64(a.Position)), 2, a.Value), 3, a.Null)
}

// Call is a ProcedureCall. It has names or ids.
type Call struct {
	Service, Procedure     []byte
	ServiceID, ProcedureID uint32
	Arguments              []Argument
}

// Append adds the message.
func (c Call) Append(b []byte) []byte {
	b = appendEach(appendText(appendText(b, 1, c.Service), 2, c.Procedure), 3, c.Arguments...)
	return appendUint(appendUint(b, 4, uint64(c.ServiceID)), 5, uint64(c.ProcedureID))
}

// Unmarshal decodes the message, and reuses c's list of arguments.
func (c *Call) Unmarshal(b []byte) error {
	*c = Call{Arguments: c.Arguments[:0]}
	f := Read(b)
	for f.Next() {
		switch {
		case f.IsBytes(1):
			c.Service = f.Bytes
		case f.IsBytes(2):
			c.Procedure = f.Bytes
		case f.IsVarint(4):
			c.ServiceID = uint32(f.Uint)
		case f.IsVarint(5):
			c.ProcedureID = uint32(f.Uint)
		case f.IsBytes(3):
			if len(c.Arguments) == MaxArguments {
				return ErrTooMany
			}
			a, err := argument(f.Bytes)
			if err != nil {
				return err
			}
			c.Arguments = append(c.Arguments, a)
		}
	}
	return f.Err
}

func argument(b []byte) (a Argument, err error) {
	f := Read(b)
	for f.Next() {
		switch {
		case f.IsVarint(1):
			a.Position = uint32(f.Uint)
		case f.IsBytes(2):
			a.Value = f.Bytes
		case f.IsVarint(3):
			a.Null = f.Uint != 0
		}
	}
	return a, f.Err
}

// Request is calls to make in order.
type Request struct{ Calls []Call }

// Append adds the message.
func (r Request) Append(b []byte) []byte { return appendEach(b, 1, r.Calls...) }

// Unmarshal decodes the message, and reuses r's lists. After an error r has no calls.
func (r *Request) Unmarshal(b []byte) error {
	calls := r.Calls[:0]
	r.Calls = calls
	f := Read(b)
	for f.Next() {
		if !f.IsBytes(1) {
			continue
		}
		n := len(calls)
		if n == MaxCalls {
			return ErrTooMany
		}
		calls = slices.Grow(calls, 1)[:n+1]
		if err := calls[n].Unmarshal(f.Bytes); err != nil {
			return err
		}
	}
	if f.Err == nil {
		r.Calls = calls
	}
	return f.Err
}
