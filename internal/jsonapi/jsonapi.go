// Package jsonapi makes HTTP handlers of functions, for the routes that links add to a page's server.
package jsonapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// MaxBody bounds a request, in bytes.
const MaxBody = 256 << 10

// Error knows its HTTP status. Any other error means that the request was understood and refused.
type Error struct {
	Status  int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an Error.
func Errorf(status int, format string, args ...any) error {
	return &Error{status, fmt.Sprintf(format, args...)}
}

// Get answers with what a function returns.
func Get(answer func(*http.Request) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := answer(r)
		var data []byte
		if err == nil {
			data, err = json.Marshal(body)
		}
		w.Header().Set("Content-Type", "application/json")
		if err != nil {
			known := &Error{Status: http.StatusUnprocessableEntity}
			errors.As(err, &known)
			w.WriteHeader(known.Status)
			data, _ = json.Marshal(map[string]string{"error": err.Error()}) // text always can be
		}
		_, _ = w.Write(append(data, '\n')) // fails only if the client has gone
	})
}

// Post is Get for a request whose body is a T, of which example is one.
func Post[T any](example string, answer func(*http.Request, *T) (any, error)) http.Handler {
	return Get(func(r *http.Request) (any, error) {
		data, err := io.ReadAll(io.LimitReader(r.Body, MaxBody+1))
		switch {
		case err != nil:
			return nil, Malformed("cannot read the body: %v", err)
		case len(data) > MaxBody:
			return nil, Errorf(http.StatusRequestEntityTooLarge, "the body is over %d bytes", MaxBody)
		}
		request := new(T)
		if err := Decode(data, request, example); err != nil {
			return nil, err
		}
		return answer(r, request)
	})
}

// Malformed makes the Error of a request that cannot be understood.
func Malformed(format string, args ...any) error {
	return Errorf(http.StatusBadRequest, format, args...)
}

// Decode reads one JSON object that has only v's fields.
func Decode(data []byte, v any, example string) error {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")))
	switch {
	case bytes.IndexByte(data, 0) >= 0:
		return Malformed("the body holds NUL bytes, as UTF-16 does: send UTF-8")
	case bytes.HasPrefix(data, []byte("'")):
		return Malformed(`the body starts with a single quote, which cmd.exe passes on: use "{\"name\": value}"`)
	case !bytes.HasPrefix(data, []byte("{")):
		return Malformed("send a JSON object such as %s", example)
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	if err := d.Decode(v); err != nil {
		if wrong := (*json.UnmarshalTypeError)(nil); errors.As(err, &wrong) {
			return Malformed("%.64s cannot be a JSON %.64s; an example is %s", cmp.Or(wrong.Field, "the body"), wrong.Value, example)
		}
		return Malformed("%.200s; an example is %s", err, example)
	}
	if _, err := d.Token(); !errors.Is(err, io.EOF) {
		return Malformed("there is more after the object")
	}
	return nil
}
