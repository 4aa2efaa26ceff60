package plugin

import (
	"errors"
	"strconv"
	"strings"
	"unsafe"
)

// ErrNotExist is the error for a file that is not in the plug-in's folder.
var ErrNotExist = errors.New("no such file")

// ReadFile returns a file of the plug-in's folder, PluginData/NAME beside NAME.wasm. A name may have
// folders, with slashes; one that would lead out is an error. Files can be used in hooks, not in init.
func ReadFile(name string) ([]byte, error) {
	if err := result(hostFile(fileRead, name, "")); err != nil {
		return nil, err
	}
	return input(), nil
}

// WriteFile makes or replaces a file.
func WriteFile(name string, data []byte) error {
	return result(hostFile(fileWrite, name, asText(data)))
}

// AppendFile adds to the end of a file, which it makes if need be.
func AppendFile(name string, data []byte) error {
	return result(hostFile(fileAppend, name, asText(data)))
}

// RemoveFile deletes a file.
func RemoveFile(name string) error { return result(hostFile(fileRemove, name, "")) }

// Files lists the folder, in order.
func Files() []string {
	hostFile(fileList, "", "")
	return strings.FieldsFunc(asText(input()), func(r rune) bool { return r == 0 })
}

// Settable is the types that a setting can have.
type Settable interface {
	bool | int | float64 | string | Vec
}

// Setting reads a value of the folder's config.xml. It returns the fallback if there is none, or if
// it cannot be read as that type.
func Setting[T Settable](key string, fallback T) T {
	if hostSetting(key) != 0 {
		return fallback
	}
	text, value := asText(input()), fallback
	var err error
	switch v := any(&value).(type) {
	case *bool:
		*v, err = strconv.ParseBool(text)
	case *int:
		*v, err = strconv.Atoi(text)
	case *float64:
		*v, err = strconv.ParseFloat(text, 64)
	case *string:
		*v = text
	case *Vec:
		numbers := strings.Split(text, ",")
		if len(numbers) != 3 {
			return fallback
		}
		for i, f := range []*float64{&v.X, &v.Y, &v.Z} {
			if *f, err = strconv.ParseFloat(numbers[i], 64); err != nil {
				break
			}
		}
	}
	if err != nil {
		return fallback
	}
	return value
}

// SetSetting writes a value into config.xml.
func SetSetting[T Settable](key string, value T) error {
	var kind, text string
	switch v := any(value).(type) {
	case bool:
		kind, text = "bool", strconv.FormatBool(v)
	case int:
		kind, text = "int", strconv.Itoa(v)
	case float64:
		kind, text = "double", formatFloat(v)
	case string:
		kind, text = "string", v
	case Vec:
		kind, text = "vector3", formatFloat(v.X)+","+formatFloat(v.Y)+","+formatFloat(v.Z)
	}
	return result(hostSetSetting(key, kind, text))
}

// result turns a host function's status into an error.
func result(status int32) error {
	switch status {
	case 0:
		return nil
	case statusMissing:
		return ErrNotExist
	default:
		return errors.New(asText(input()))
	}
}

// input fetches what Gantry has last left for the plug-in.
func input() []byte {
	b := make([]byte, hostInput(nil, 0))
	hostInput(unsafe.Pointer(unsafe.SliceData(b)), int32(len(b)))
	return b
}

// asText does not copy, so b must not change while the result is in use.
func asText(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
