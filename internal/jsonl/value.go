package jsonl

import (
	"bytes"
	"encoding/json"
	"strconv"
)

// Unquote returns the contents of a string as [Cursor.Raw] gives it, with which
// they may share memory. Any other value gives nil.
func Unquote(raw []byte) []byte {
	if len(raw) < 2 || raw[0] != '"' || raw[len(raw)-1] != '"' {
		return nil
	}
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	var s string
	if json.Unmarshal(raw, &s) != nil {
		return nil
	}
	return []byte(s)
}

// Count returns a number as a whole count. Any other value, and a number that
// is negative or too large for a float64 to hold exactly, gives zero.
func Count(raw []byte) int64 {
	var n int64
	for i, digit := range raw {
		digit -= '0'
		if digit > 9 || i == 15 {
			f, err := strconv.ParseFloat(string(raw), 64)
			if err != nil || !(f >= 0 && f <= 1<<53) {
				return 0
			}
			return int64(f)
		}
		n = n*10 + int64(digit)
	}
	return n
}

// Member returns the value that an object holds under a key, or under a path of keys, as written.
// It is nil if there is none.
func Member(object []byte, path ...string) []byte {
	if len(path) == 0 {
		return object
	}
	c := Read(object)
	for name := range c.Object() {
		if string(name) == path[0] {
			return Member(c.Raw(), path[1:]...)
		}
	}
	return nil
}

// Field is [Member] for a string. Any other value gives "".
func Field(object []byte, path ...string) string { return string(Unquote(Member(object, path...))) }
