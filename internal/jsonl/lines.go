package jsonl

import (
	"bytes"
	"io"
	"iter"
)

// maxLine is the length of the longest line that is held whole.
const maxLine = 2 << 20

// blockSize is small enough for a block to stay in the processor's cache
// between the read and the scan.
const blockSize = 128 << 10

// A Line is one line of a file.
type Line struct {
	// Text has no newline, and is valid until the next line is read. A line of megabytes
	// loses the ends of its long strings and lists. It is nil if that is not enough.
	Text []byte

	// Start is the offset of the line and End that of the next one.
	Start, End int64

	// Open marks a last line with no newline, which may still be growing.
	Open bool
}

// Blank reports whether the line holds nothing but white space.
func (l Line) Blank() bool { return l.Text != nil && len(bytes.TrimSpace(l.Text)) == 0 }

// A Reader splits files into lines. Its zero value is ready for use, and it
// keeps its buffer from one file to the next.
type Reader struct {
	buffer []byte
	err    error
}

// Err returns the error that ended the last pass early, if one did.
func (r *Reader) Err() error { return r.err }

// Forward yields the lines between two offsets, first to last. A file that
// turns out shorter just ends sooner.
func (r *Reader) Forward(file io.ReaderAt, from, to int64) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		r.err = nil
		held := 0 // bytes of an unfinished line at the front of the buffer
		start := from
		next := from
		for next < to {
			if held > maxLine {
				held = 0
			}
			want := int(min(blockSize, to-next))
			r.reserve(held, held+want)
			n, err := file.ReadAt(r.buffer[held:held+want], next)
			if err == io.EOF {
				to = next + int64(n)
			} else if err != nil {
				r.err = err
				return
			}
			next += int64(n)

			rest := r.buffer[:held+n]
			for searched := held; ; searched = 0 {
				i := bytes.IndexByte(rest[searched:], '\n')
				if i < 0 {
					break
				}
				text := rest[:searched+i]
				rest = rest[len(text)+1:]
				end := next - int64(len(rest))
				if !yield(newLine(file, text, start, end, false)) {
					return
				}
				start = end
			}
			if len(rest) < held+n {
				copy(r.buffer, rest)
			}
			held = len(rest)
		}
		if start < next {
			yield(newLine(file, r.buffer[:held], start, next, true))
		}
	}
}

// Backward yields the lines between two offsets, last to first. Unless from is
// the start of a line, the line yielded last is a fragment.
func (r *Reader) Backward(file io.ReaderAt, from, to int64) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		r.err = nil
		var block []byte // the part of the file from base that is yet to be searched
		base := to
		isOpen := false // the last line has no newline
		for end := to; end > from; {
			i := bytes.LastIndexByte(block[:max(0, min(end-1-base, int64(len(block))))], '\n')
			if i < 0 && base > from {
				size := min(blockSize, base-from)
				base -= size
				block = r.load(file, base, size)
				if r.err != nil {
					return
				}
				if base+size == to {
					isOpen = block[size-1] != '\n'
				}
				continue
			}
			start := base + int64(i) + 1
			var text []byte
			switch {
			case end <= base+int64(len(block)):
				text = block[i+1 : end-base]
			case end-start <= maxLine+1:
				// The line spans blocks: read it again in one piece.
				text = r.load(file, start, end-start)
				if r.err != nil {
					return
				}
				block = nil
				base = start
			}
			text = bytes.TrimSuffix(text, []byte{'\n'})
			if !yield(newLine(file, text, start, end, end == to && isOpen)) {
				return
			}
			end = start
		}
	}
}

// newLine ignores the text of a line that is too long to have been held.
func newLine(file io.ReaderAt, text []byte, start, end int64, open bool) Line {
	if size := end - start; size > maxLine {
		text = abridge(io.NewSectionReader(file, start, size))
		text = bytes.TrimSuffix(text, []byte{'\n'})
	}
	// A crash can leave a run of zeros before a record, and an editor a byte order mark.
	if len(text) > 0 && text[0] != '{' {
		text = text[len(text)-len(bytes.TrimLeft(text, "\x00\ufeff")):]
	}
	return Line{Text: text, Start: start, End: end, Open: open}
}

func (r *Reader) load(file io.ReaderAt, offset, size int64) []byte {
	r.reserve(0, int(size))
	_, r.err = file.ReadAt(r.buffer[:size], offset)
	return r.buffer[:size]
}

// reserve grows the buffer to size, keeping its first keep bytes.
func (r *Reader) reserve(keep, size int) {
	if size > len(r.buffer) {
		grown := make([]byte, max(size, min(2*len(r.buffer), maxLine+blockSize)))
		copy(grown, r.buffer[:keep])
		r.buffer = grown
	}
}
