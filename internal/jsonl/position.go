package jsonl

import (
	"hash/crc32"
	"io"
)

// A Position is a place in a log that can tell whether the log has only grown
// since, or has been cut or rewritten. The zero Position is the start of any log.
type Position struct {
	Offset   int64  `json:"offset"`
	Checksum uint32 `json:"checksum"` // of the bytes before it
}

// PositionAt returns the position at an offset.
func PositionAt(file io.ReaderAt, offset int64) Position {
	// Records end alike, with their session's id and branch, so the checksum
	// reaches back far enough to take in a record's own id.
	var buffer [1024]byte
	size := min(max(offset, 0), int64(len(buffer)))
	n, _ := file.ReadAt(buffer[:size], offset-size)
	return Position{offset, crc32.ChecksumIEEE(buffer[:n])}
}

// Holds reports whether the file still reads the same just before the position.
func (p Position) Holds(file io.ReaderAt) bool {
	if p.Offset <= 0 {
		return p == Position{}
	}
	var last [1]byte
	n, _ := file.ReadAt(last[:], p.Offset-1)
	return n == 1 && p == PositionAt(file, p.Offset)
}
