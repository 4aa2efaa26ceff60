package queue

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/gantry-sim/gantry/internal/sweep"
	"github.com/gantry-sim/gantry/internal/sweep/vary"
)

// Limits of what goes through the queue, in bytes as sent.
const (
	maxInputs = 1 << 30
	maxRow    = 1e6 // with its header, it fits a server's usual limit of 1 MiB
)

func digestOf(inputs []byte) string { return fmt.Sprintf("%x", sha256.Sum256(inputs)) }

func decodeInputs(data []byte, digest string) (*sweep.Inputs, error) {
	in := new(sweep.Inputs)
	if len(data) > maxInputs || digestOf(data) != digest || json.Unmarshal(data, in) != nil {
		return nil, errors.New("the sweep's inputs are damaged")
	}
	return in, nil
}

func decodeRun(data []byte) (run int, ok bool) {
	run, err := strconv.Atoi(string(data))
	return run, err == nil && run >= 1 && run <= vary.MaxRuns
}

// encodeRow refuses a row that could never be sent, which would otherwise be flown for ever.
func encodeRow(row sweep.Row, maxPayload int64) ([]byte, error) {
	const header = 1000
	text, _ := json.Marshal(row) // it has only text and finite numbers
	if limit := min(maxRow, maxPayload-header); int64(len(text)) > limit {
		return nil, fmt.Errorf("the row of run %d has %d bytes, and the queue takes %d; measure fewer --signals", row.Run, len(text), limit)
	}
	return text, nil
}

func decodeRow(data []byte, of *sweep.Sweep) (row sweep.Row, ok bool) {
	ok = len(data) <= maxRow && json.Unmarshal(data, &row) == nil && of.Fits(&row)
	return row, ok
}
