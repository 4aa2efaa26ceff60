package peer

import (
	"errors"
	"fmt"

	"github.com/quic-go/quic-go"
)

// ending is why a connection is over.
type ending struct {
	cause  string // an error counter; empty for a goodbye
	reason string
	code   quic.ApplicationErrorCode
}

func (e *ending) Error() string { return e.reason }

func refusal(cause, format string, args ...any) *ending {
	return &ending{cause, fmt.Sprintf(format, args...), codeFinal}
}

// explain turns whatever ended a connection into an ending.
func explain(err error) *ending {
	var known *ending
	var closed *quic.ApplicationError
	var timeout interface{ Timeout() bool }
	switch {
	case errors.As(err, &known):
		return known
	case errors.As(err, &closed) && closed.ErrorCode == codeGoodbye:
		return &ending{"", closed.ErrorMessage, codeGoodbye}
	case errors.As(err, &closed) && closed.ErrorCode == codeFinal:
		return &ending{"closed", closed.ErrorMessage, codeFinal}
	case errors.As(err, &closed):
		return &ending{"lost", closed.ErrorMessage, codeRetry}
	case errors.As(err, &timeout) && timeout.Timeout():
		return &ending{"stall", "it stopped answering", codeRetry}
	}
	return &ending{"lost", err.Error(), codeRetry}
}
