package usage

import (
	"cmp"
	"context"
	"hash/fnv"
	"math"
	"time"

	"ccdial/claude/session"
	"ccdial/internal/jsonl"
	"ccdial/internal/safefile"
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
	lines  jsonl.Reader
	record record
	file   *session.File
	batch  batch

	written [len(sourceFields)]string // as in the record that gave the newest source
	started string                    // the session's folder, once it has been needed
}

var sourceFields = [...]field{modelID, speedName, directory, gitBranch}

// scan reads what was added to a transcript since old. The batch is valid
// until the next call.
func (s *scanner) scan(ctx context.Context, f *session.File, old mark) (*batch, error) {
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
	s.file, s.started = f, ""
	s.batch = batch{sources: s.batch.sources[:0], responses: s.batch.responses[:0]}
	s.record.stencil.Clear() // the last transcript's differs in more places

	for line := range s.lines.Forward(file, m.offset, m.size) {
		kind := s.record.readLine(line.Text)
		if kind == responseLine {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if !s.add() {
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

// add puts the record in the batch, and reports whether its numbers were sound.
func (s *scanner) add() bool {
	r := &s.record
	input, output, read, searches := r.count(inputTokens), r.count(outputTokens), r.count(readTokens), r.count(webSearches)
	written, forAnHour := r.count(writtenTokens), r.count(written1h)
	if written == 0 {
		written = r.count(written5m) + forAnHour
	}
	if max(input, output, read, written, searches) > math.MaxUint32 {
		return false
	}
	forAnHour = min(forAnHour, written)

	origin := r.text(firstSession)
	next := sighting{inherited: len(origin) > 0 && string(origin) != s.file.ID}
	next.response = response{
		id: r.identify(), time: s.time(), source: s.source(),
		input: uint32(input), output: uint32(output), read: uint32(read), searches: uint32(searches),
		write5m: uint32(written - forAnHour), write1h: uint32(forAnHour),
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
func (r *record) identify() uint64 {
	hash := fnv.New64a()
	for _, f := range [...]field{messageID, requestID, recordID, timestamp} {
		if id := r.text(f); len(id) > 0 {
			hash.Write(id)
			break
		}
	}
	return hash.Sum64()
}

// time returns the record's time or, if it has no likely one, its file's.
func (s *scanner) time() int64 {
	const year3000 = 32503680000

	var at time.Time
	if at.UnmarshalText(s.record.text(timestamp)) != nil || at.Unix() < 0 || at.Unix() > year3000 {
		at = s.file.Modified
	}
	return at.UnixMilli()
}

// source returns the index of the record's source, which it adds if it is not the newest.
func (s *scanner) source() uint32 {
	r, changed := &s.record, len(s.batch.sources) == 0
	for i, f := range sourceFields {
		if s.written[i] != string(r.values[f]) {
			s.written[i], changed = string(r.values[f]), true
		}
	}
	if changed {
		s.batch.sources = append(s.batch.sources, source{
			session: s.file.ID,
			project: s.project(string(r.text(directory))),
			branch:  cmp.Or(session.BranchName(string(r.text(gitBranch))), noBranch),
			model:   cmp.Or(string(r.text(modelID)), "unknown"),
			speed:   string(r.text(speedName)),
		})
	}
	return uint32(len(s.batch.sources) - 1)
}

// project returns the folder that the session started in, given one that it worked in.
func (s *scanner) project(dir string) string {
	if project := s.file.Project(dir); project != "" {
		return project
	}
	if s.started == "" {
		s.started = cmp.Or(s.file.Start(), dir, s.file.Folder)
	}
	return s.started
}
