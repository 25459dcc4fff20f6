package usage

import (
	"cmp"
	"context"
	"hash/fnv"
	"math"
	"path/filepath"
	"strings"
	"time"

	"ccdial/claude/session"
	"ccdial/internal/jsonl"
	"ccdial/internal/safefile"
)

// A mark records how far a transcript has been read.
type mark struct {
	size     int64
	modified int64          // in nanoseconds
	position jsonl.Position // of the first line that is not finished
	skipped  Lines
}

// A batch is what one pass over one transcript found.
type batch struct {
	mark      mark
	sources   []source
	responses []sighting
	bills     map[billKey]bill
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

	written [len(sourceFields)]string // as in the record that gave the source of this index
	current uint32
	started string // the session's folder, once it has been needed
}

var sourceFields = [...]field{modelID, speedName, regionName, directory, gitBranch}

// scan reads what was added to a transcript since old. The batch is valid
// until the next call.
func (s *scanner) scan(ctx context.Context, f *session.File, old mark) (*batch, error) {
	file, info, err := safefile.Open(f.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	m := mark{size: info.Size(), modified: info.ModTime().UnixNano()}
	var offset int64
	if m.size > old.size && old.position.Holds(file) {
		offset = old.position.Offset
		m.skipped = old.skipped
		m.skipped.Unfinished = 0
	}
	s.file = f
	s.started = ""
	s.batch = batch{sources: s.batch.sources[:0], responses: s.batch.responses[:0]}
	s.record.stencil.Clear() // the last transcript's differs in more places

	for line := range s.lines.Forward(file, offset, m.size) {
		kind := s.record.readLine(line.Text)
		if kind == responseLine {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if !s.add() {
				kind = damagedLine
			}
		}
		if kind == billLine {
			readBills(line.Text, s.addBill)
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
		offset = line.End
	}
	m.position = jsonl.PositionAt(file, offset)
	s.batch.mark = m
	return &s.batch, s.lines.Err()
}

// add puts the record in the batch, and reports whether its numbers were sound.
func (s *scanner) add() bool {
	r := &s.record
	origin := r.text(firstSession)
	next := sighting{inherited: len(origin) > 0 && string(origin) != s.file.ID}
	next.response = response{id: r.identify(), time: s.time(), source: s.source()}
	if !next.set(r.counts()) {
		return false
	}
	// The records of one response follow each other, so most repeats end here.
	list := s.batch.responses
	last := len(list) - 1
	if last < 0 || list[last].id != next.id {
		s.batch.responses = append(list, next)
	} else if next.output > list[last].output {
		list[last] = next
	}

	for i, advice := range r.advice() {
		s.addAdvice(next, i, advice)
	}
	return true
}

// addAdvice adds the advice of some index as a response of its own. It shares the
// region of the response that asked for it, but fast mode does not apply to it.
func (s *scanner) addAdvice(asker sighting, index int, a advice) {
	from := s.batch.sources[asker.source]
	from.model = cmp.Or(a.model, from.model)
	from.speed = ""

	next := asker
	next.id += uint64(index+1) * 0x9e3779b97f4a7c15 // any large odd number keeps the ids apart
	next.source = uint32(len(s.batch.sources))
	if next.set(a.counts) {
		s.batch.sources = append(s.batch.sources, from)
		s.batch.responses = append(s.batch.responses, next)
	}
}

func (s *scanner) addBill(model string, b bill) {
	if s.batch.bills == nil {
		s.batch.bills = map[billKey]bill{}
	}
	s.batch.bills[billKey{s.file.ID, model}] = b
}

// set stores the counts, and reports whether they fit.
func (r *response) set(c counts) bool {
	r.input = uint32(c.input)
	r.output = uint32(c.output)
	r.read = uint32(c.read)
	r.write5m = uint32(c.write5m)
	r.write1h = uint32(c.write1h)
	r.searches = uint32(c.searches)
	return max(c.input, c.output, c.read, c.write5m+c.write1h, c.searches) <= math.MaxUint32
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

// source returns the index of the record's source, which it adds unless it is the last record's.
func (s *scanner) source() uint32 {
	r := &s.record
	changed := len(s.batch.sources) == 0
	for i, f := range sourceFields {
		if s.written[i] != string(r.values[f]) {
			s.written[i] = string(r.values[f])
			changed = true
		}
	}
	if changed {
		s.current = uint32(len(s.batch.sources))
		s.batch.sources = append(s.batch.sources, source{
			session: s.file.ID,
			project: s.project(string(r.text(directory))),
			branch:  cmp.Or(session.BranchName(string(r.text(gitBranch))), noBranch),
			model:   cmp.Or(string(r.text(modelID)), unknown),
			speed:   string(r.text(speedName)),
			region:  string(r.text(regionName)),
			agent:   s.agent(),
		})
	}
	return s.current
}

func (s *scanner) agent() string {
	if !s.file.Subagent {
		return ""
	}
	return strings.TrimSuffix(filepath.Base(s.file.Path), ".jsonl")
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
