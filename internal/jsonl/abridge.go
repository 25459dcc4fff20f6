package jsonl

import (
	"bufio"
	"io"
)

// maxAbridged is the most that Abridge keeps of a line.
const maxAbridged = 16 << 20

// Abridge reads a JSON text that is too long to hold, and returns it with each string cut to
// about maxString bytes. It returns nil if the text cannot be read, or is still too long.
func Abridge(text io.Reader, maxString int) []byte {
	var kept []byte
	var inString, afterBackslash bool
	length := 0  // of the string so far
	hexLeft := 0 // digits of a \u escape, which is never cut
	cut := false

	reader := bufio.NewReaderSize(text, blockSize)
	for len(kept) <= maxAbridged {
		c, err := reader.ReadByte()
		if err == io.EOF {
			return kept
		}
		if err != nil {
			return nil
		}
		switch {
		case afterBackslash:
			afterBackslash = false
			if c == 'u' {
				hexLeft = 4
			}
		case c == '"':
			inString = !inString
			length = 0
			cut = false
		case hexLeft > 0:
			hexLeft--
		case inString:
			afterBackslash = c == '\\'
			cut = length >= maxString
		}
		if !cut {
			kept = append(kept, c)
			length++
		}
	}
	return nil
}
