// Package cobs is Consistent Overhead Byte Stuffing, which frees the zero byte to end frames.
package cobs

import "bytes"

// MaxRun is the most bytes that one code covers. Each run costs a byte.
const MaxRun = 254

// Encode appends the COBS form of plain.
func Encode(out, plain []byte) []byte {
	for {
		run := plain[:min(len(plain), MaxRun)]
		if zero := bytes.IndexByte(run, 0); zero >= 0 {
			run = run[:zero]
		}
		out, plain = append(append(out, byte(len(run)+1)), run...), plain[len(run):]
		if len(plain) == 0 {
			return out
		}
		if len(run) < MaxRun {
			plain = plain[1:] // the zero that the code stands for
		}
	}
}

// Decode is its inverse. coded holds no zero. It reports false if a code runs past the end.
func Decode(out, coded []byte) ([]byte, bool) {
	for len(coded) > 0 {
		code := int(coded[0])
		if code > len(coded) {
			return nil, false
		}
		out, coded = append(out, coded[1:code]...), coded[code:]
		if code <= MaxRun && len(coded) > 0 {
			out = append(out, 0)
		}
	}
	return out, true
}
