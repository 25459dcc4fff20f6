package sets

import (
	"encoding/json"
	"errors"
	"fmt"

	"ccdial/internal/jsonedit"
)

// StreamVersion is the newest form of a [Source.Stream] that this ccdial reads. It also stands for
// what apply answers: from 2 on, that has the risks and the problems.
const StreamVersion = 2

const (
	streamStart   = `{"ccdialSource":`
	maxStreamSize = 32 << 20
)

// A stream is a whole source as one JSON document, so one that is cut short does not parse.
type stream struct {
	Version      int             `json:"ccdialSource"`
	Name         string          `json:"name"`
	IsFolder     bool            `json:"folder"`
	Origin       Origin          `json:"origin"`
	SettingsName string          `json:"settingsName"`
	Settings     string          `json:"settings"` // as text, so that an error names the right line
	Servers      *jsonedit.Value `json:"servers,omitempty"`
	Files        []File          `json:"files,omitempty"`
}

// Stream returns the source in a form that [Read] takes on another machine.
func (s Source) Stream() ([]byte, error) {
	out := stream{
		Version:      StreamVersion,
		Name:         s.Name,
		IsFolder:     s.Kind == Folder,
		Origin:       s.Origin,
		SettingsName: s.Name,
		Settings:     s.SettingsText(),
		Servers:      s.Servers,
		Files:        s.Files,
	}
	if s.document != nil {
		out.SettingsName = s.document.Name
	}
	return json.Marshal(out)
}

// SettingsText returns the settings, in the layout of their file where they have one to themselves.
func (s Source) SettingsText() string {
	if s.document != nil && s.Kind != Exported {
		if patched, err := s.document.Patch(s.Settings); err == nil {
			return patched.Text
		}
	}
	return s.Settings.Indent() + "\n"
}

func readStream(name string, data []byte) (Source, error) {
	if len(data) > maxStreamSize {
		return Source{}, errors.New(name + " is larger than 32 MiB")
	}
	var in stream
	err := json.Unmarshal(data, &in)
	switch {
	case in.Version > StreamVersion:
		return Source{}, errors.New(name + " comes from a newer ccdial; update this one")
	case err != nil:
		return Source{}, fmt.Errorf("%s did not arrive whole, so nothing was written: %w", name, err)
	}
	doc, err := parseObject(in.SettingsName, []byte(in.Settings))
	if err != nil {
		return Source{}, err
	}
	source := Source{
		Name:     in.Name,
		Kind:     Exported,
		Settings: doc.Root,
		Servers:  in.Servers,
		Files:    in.Files,
		Origin:   in.Origin,
		document: doc,
	}
	if in.IsFolder {
		source.Kind = Folder
	}
	if err := source.check(); err != nil {
		return Source{}, fmt.Errorf("%s: %w", name, err)
	}
	return source, nil
}
