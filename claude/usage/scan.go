package usage

import (
	"cmp"
	"context"
	"hash/fnv"
	"math"
	"time"

	"ccdial/claude/jsonl"
	"ccdial/claude/session"
	"ccdial/config/safefile"
)

// A mark records how far a transcript has been read.
type mark struct {
	size     int64
	modified int64  // in nanoseconds
	offset   int64  // of the first line that is not finished
	seam     uint32 // at offset
	skipped  Lines
}

// A batch is what one pass over one transcript found.
type batch struct {
	mark      mark
	sources   []source
	responses []sighting
}

// A sighting is a response in one transcript. Its source is an index into the batch's own.
type sighting struct {
	response
	inherited bool // it says that another session wrote it
}

// A scanner reads transcripts, one at a time.
type scanner struct {
	lines jsonl.Reader
	batch batch
	last  struct{ model, speed, dir, branch string } // as written, for the newest source
}

// scan reads what was added to a transcript since old. The batch is valid
// until the next call.
func (s *scanner) scan(ctx context.Context, f session.File, old mark) (*batch, error) {
	file, info, err := safefile.Open(f.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	m := mark{size: info.Size(), modified: info.ModTime().UnixNano()}
	if old.offset > 0 && m.size > old.size && jsonl.Seam(file, old.offset) == old.seam {
		m.offset, m.skipped = old.offset, old.skipped
		m.skipped.Unfinished = 0
	}
	s.batch = batch{sources: s.batch.sources[:0], responses: s.batch.responses[:0]}

	var r record
	for line := range s.lines.Forward(file, m.offset, m.size) {
		kind := r.readLine(line.Text)
		if kind == responseLine {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if !s.add(f, &r) {
				kind = damagedLine
			}
		}
		switch {
		case line.Open:
			// It is read again next time, so a response in it merely repeats.
			if kind == damagedLine || line.Text == nil {
				m.skipped.Unfinished++
			}
			continue
		case line.Text == nil:
			m.skipped.Oversized++
		case kind == damagedLine:
			m.skipped.Damaged++
		case kind == unknownLine:
			m.skipped.Unknown++
		}
		m.offset = line.End
	}
	m.seam = jsonl.Seam(file, m.offset)
	s.batch.mark = m
	return &s.batch, s.lines.Err()
}

// add puts a record in the batch, and reports whether its numbers were sound.
func (s *scanner) add(f session.File, r *record) bool {
	written := r.written
	if written == 0 {
		written = r.written5m + r.written1h
	}
	if max(r.input, r.output, r.read, written, r.searches) > math.MaxUint32 {
		return false
	}
	var at time.Time
	if at.UnmarshalText(r.time) != nil {
		at = f.Modified
	}
	next := sighting{inherited: len(r.origin) > 0 && string(r.origin) != f.ID}
	next.response = response{
		id:       identify(r),
		time:     at.UnixMilli(),
		source:   s.source(f, r),
		input:    uint32(r.input),
		output:   uint32(r.output),
		read:     uint32(r.read),
		write5m:  uint32(written - min(r.written1h, written)),
		write1h:  uint32(min(r.written1h, written)),
		searches: uint32(r.searches),
	}
	// The records of one response follow each other, so most repeats end here.
	list := s.batch.responses
	if n := len(list) - 1; n < 0 || list[n].id != next.id {
		s.batch.responses = append(list, next)
	} else if next.output > list[n].output {
		list[n] = next
	}
	return true
}

// identify hashes the most specific id that all copies of a response share.
func identify(r *record) uint64 {
	hash := fnv.New64a()
	for _, id := range [...][]byte{r.id, r.requestID, r.uuid, r.time} {
		if len(id) > 0 {
			hash.Write(id)
			break
		}
	}
	return hash.Sum64()
}

func (s *scanner) source(f session.File, r *record) uint32 {
	last := &s.last
	if len(s.batch.sources) == 0 || last.model != string(r.model) || last.speed != string(r.speed) ||
		last.dir != string(r.dir) || last.branch != string(r.branch) {
		last.model, last.speed = string(r.model), string(r.speed)
		last.dir, last.branch = string(r.dir), string(r.branch)
		s.batch.sources = append(s.batch.sources, source{
			session: f.ID,
			project: cmp.Or(f.Project(last.dir), f.Folder),
			branch:  cmp.Or(session.BranchName(last.branch), noBranch),
			model:   cmp.Or(last.model, "unknown"),
			speed:   last.speed,
		})
	}
	return uint32(len(s.batch.sources) - 1)
}
