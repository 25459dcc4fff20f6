package session

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ccdial/internal/jsonl"
	"ccdial/internal/parallel"
	"ccdial/internal/secret"
	"ccdial/internal/shell"
)

// Claude Code repeats a session's title as the file grows, so the two ends of
// a transcript are enough to describe it.
const (
	nearEnd = 64 << 10 // always read
	farEnd  = 4 << 20  // read while something essential is missing
)

// A Summary describes a session in a list. Its name and prompt are on one line,
// with secrets masked.
type Summary struct {
	File
	Name   string // given by the user, or else by the model; may be empty
	Prompt string // the start of the first one
	Dir    string // where it started, and so where it can be resumed
	Branch string
	Model  string
	Active time.Time // of the last message
	Empty  bool      // it has no name, and nothing was asked or answered
}

// Title returns the session's name, or else the start of its first prompt.
func (s Summary) Title() string { return cmp.Or(s.Name, s.Prompt) }

// ResumeCommand returns the shell command that takes the session up again.
func (s Summary) ResumeCommand() string {
	command := "claude --resume " + shell.Quote(s.ID)
	if s.Dir == "" {
		return command
	}
	return "cd " + shell.Quote(s.Dir) + " && " + command
}

// Summarize describes the files on every core. One that cannot be read keeps
// only what its File says.
func Summarize(files []File) []Summary {
	summaries := make([]Summary, len(files))
	parallel.Spread(len(files), func() func(int) {
		var lines jsonl.Reader
		return func(i int) { summaries[i] = summarize(files[i], &lines) }
	})
	return summaries
}

func summarize(f File, lines *jsonl.Reader) Summary {
	s := Summary{File: f}
	if file, err := os.Open(f.Path); err == nil {
		defer file.Close()
		s.read(file, lines)
	}
	s.Active = cmp.Or(s.Active, f.Modified)
	return s
}

func (s *Summary) read(file io.ReaderAt, lines *jsonl.Reader) {
	late := s.readEnd(file, lines)
	early := s.readStart(file, lines)
	if late.custom == "" {
		saved, _ := os.ReadFile(s.titleFile())
		late.custom = jsonl.Field(saved, "customTitle")
	}
	s.Branch = BranchName(s.Branch)
	s.Name = oneLine(cmp.Or(late.custom, early.custom, late.generated, early.generated))
	s.Prompt = oneLine(cmp.Or(s.Prompt, late.prompt))
	s.Empty = s.Title() == "" && s.Model == "" && s.Size <= farEnd
}

// labels are the texts that a session may be listed by.
type labels struct{ custom, generated, prompt string }

// of returns the one that a record gives, or nil.
func (l *labels) of(r *Record) *string {
	switch r.Type {
	case "custom-title":
		return &l.custom
	case "ai-title", "summary":
		return &l.generated
	case "last-prompt":
		return &l.prompt
	}
	return nil
}

// readEnd finds the session's last activity, and its latest labels.
func (s *Summary) readEnd(file io.ReaderAt, lines *jsonl.Reader) (latest labels) {
	for line := range lines.Backward(file, max(0, s.Size-farEnd), s.Size) {
		if line.End < s.Size-nearEnd && !s.Active.IsZero() {
			break
		}
		r, ok := Parse(line.Text)
		if !ok {
			continue
		}
		if label := latest.of(&r); label != nil {
			*label = cmp.Or(*label, r.Title)
		}
		if r.Type == "user" || r.Type == "assistant" {
			s.Active = cmp.Or(s.Active, r.Time)
			s.Branch = cmp.Or(s.Branch, r.Branch)
			if !r.Failed {
				s.Model = cmp.Or(s.Model, r.Model)
			}
		}
	}
	return latest
}

// readStart finds the session's folder and first prompt, and its early labels.
func (s *Summary) readStart(file io.ReaderAt, lines *jsonl.Reader) (early labels) {
	var command string // the latest, which stands for the prompt if the model answers it
	for line := range lines.Forward(file, 0, min(s.Size, farEnd)) {
		r, ok := Parse(line.Text)
		if !ok {
			continue
		}
		if s.Dir == "" {
			s.Dir = cmp.Or(s.Project(r.Dir), r.Dir)
		}
		if label := early.of(&r); label != nil {
			*label = r.Title
		}
		if s.Prompt == "" {
			s.Prompt, _ = r.Prompt()
		}
		if s.Prompt == "" && r.Type == "assistant" {
			s.Prompt = command
		}
		if s.Prompt == "" && r.Type == "user" && len(r.Blocks) > 0 {
			if text := r.Blocks[0].Text(); element(text, "command-name") != "" {
				command = gist(text)
			}
		}
		if s.Prompt != "" && line.End > nearEnd/2 {
			break
		}
	}
	return early
}

func oneLine(text string) string {
	const maxLength = 400
	return strings.Join(strings.Fields(secret.Mask(clip(text, maxLength))), " ")
}

// titleFile is where Claude Code keeps a second copy of a custom title.
func (f File) titleFile() string { return filepath.Join(f.folder(), "custom-title.json") }

// Find returns, by id, the summaries of the wanted sessions that still have a transcript.
func Find(claudeDir string, wanted func(id string) bool) map[string]Summary {
	files, _ := pastWhere(claudeDir, wanted)
	byID := map[string]Summary{}
	for _, s := range Summarize(files) {
		byID[s.ID] = s
	}
	return byID
}
