package service

import (
	"errors"
	"fmt"

	wire "github.com/gantry-sim/gantry/internal/wire/krpc"
)

// The exceptions that every version of kRPC declares.
const (
	invalidOperation   = "InvalidOperationException"
	argument           = "ArgumentException"
	argumentNull       = "ArgumentNullException"
	argumentOutOfRange = "ArgumentOutOfRangeException"
)

func exception(name, format string, args ...any) error {
	return &wire.Error{Service: "KRPC", Name: name, Description: fmt.Sprintf(format, args...)}
}

// InvalidOperation is the error for what cannot be done now. A plain Go error is sent as one too.
func InvalidOperation(format string, args ...any) error {
	return exception(invalidOperation, format, args...)
}

// Argument is the error for a wrong argument.
func Argument(format string, args ...any) error { return exception(argument, format, args...) }

// ArgumentNull is the error for a null where a value is needed.
func ArgumentNull(format string, args ...any) error { return exception(argumentNull, format, args...) }

// OutOfRange is the error for an argument that is too large or too small.
func OutOfRange(format string, args ...any) error {
	return exception(argumentOutOfRange, format, args...)
}

// Panic is the error of a procedure that panicked, which is a bug in Gantry.
type Panic struct {
	Procedure string
	Value     any
	Stack     string
}

func (p *Panic) Error() string {
	return fmt.Sprintf("%s failed inside Gantry: %v. Please report this bug", p.Procedure, p.Value)
}

// Failure returns an error as the client is sent it.
func Failure(err error) *wire.Error {
	e := wire.Error{Service: "KRPC", Name: invalidOperation}
	if typed, ok := errors.AsType[*wire.Error](err); ok {
		e = *typed
	}
	e.Description = clean(err.Error())
	return &e
}
