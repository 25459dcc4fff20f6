// Package sets brings a scope in line with a source, and remembers what each named set put there.
// Presets, profiles and `apply --as` are all such sets.
//
// Applying a set again updates or removes what it brought, puts back what that had replaced, and
// leaves alone the user's own entries and those edited since. A set's record is written in the same
// save as its entries, so one undo takes back both, and a kill leaves both or neither.
//
// A source is read whole, and checked, before anything is written. It can name only the files
// that make up a set-up, and none outside its folder.
package sets

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/setup"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/jsonmend"
	"ccdial/internal/paths"
)

// A Kind is the form in which a source came.
type Kind string

const (
	Partial  Kind = "partial"  // settings that are taken as they are written
	Exported Kind = "exported" // settings of another machine, in which secrets may be masked
	Folder   Kind = "folder"   // those, with files and servers
)

// A Source is what a scope is to be brought in line with.
type Source struct {
	Name     string
	Kind     Kind
	Settings *jsonedit.Value // partial; ccdial's preferences may stand among them
	Servers  *jsonedit.Value // declarations, by name
	Files    []File
	Origin   Origin
	LeftOut  []string // what its folder holds that is not carried
	Needed   []string // the folders among those from which its instructions import

	document *jsonedit.Document // that the settings were read from
	fittedTo *setup.Setup       // once [Source.Fitted] has made ccdial's entries run this ccdial
}

// A File is a part of a folder source that is not settings.
type File struct {
	Path       string `json:"path"` // from the folder, with slashes
	Contents   []byte `json:"contents"`
	Executable bool   `json:"executable,omitempty"`
	Withheld   bool   `json:"withheld,omitempty"` // it holds a secret, and its contents stayed behind
}

// An Origin is the folders of the machine that a source was written for. Either may be unknown.
type Origin struct {
	Home      string `json:"home,omitempty"`
	ClaudeDir string `json:"claudeDir,omitempty"`
}

// Open reads a folder, or else what [Read] does. The name may be a pipe, as in <(curl …).
func Open(places config.Places, scope schema.Scope, name string) (Source, error) {
	path := paths.Abs(places.Home, places.Dir, name)
	file, err := os.Open(path)
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return ReadFolder(places, name, path)
	}
	return Read(scope, name, file)
}

// Read reads partial settings, the scope's part of an export, or a [Source.Stream]. It refuses
// input of which any part would be lost or misread.
func Read(scope schema.Scope, name string, input io.Reader) (Source, error) {
	data, err := io.ReadAll(io.LimitReader(input, maxStreamSize+1))
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", name, cmp.Or(errors.Unwrap(err), err))
	}
	if bytes.HasPrefix(data, []byte(streamStart)) {
		return readStream(name, data)
	}
	doc, err := parseObject(name, data)
	if err != nil {
		return Source{}, err
	}
	source := Source{Name: name, Kind: Partial, Settings: doc.Root, document: doc}
	if doc.Root.Len() == 1 && doc.Root.Get("files", "0", "scope") != nil {
		return source.partOfExport(scope)
	}
	return source, nil
}

func parseObject(name string, data []byte) (*jsonedit.Document, error) {
	if len(data) > config.MaxFileSize {
		return nil, errors.New(name + " is larger than 2 MiB")
	}
	doc, err := jsonedit.Parse(name, data)
	if err != nil {
		fault := jsonmend.Diagnose(doc.Text).Faults[0]
		err = fmt.Errorf("%s: %s; %s", doc.Position(fault.Offset), fault.Problem, fault.Advice)
	}
	// The wrong encoding explains a syntax error better than the parser can.
	if err := cmp.Or(doc.Ambiguity(), err); err != nil {
		return nil, err
	}
	if !doc.Root.Is(jsonedit.Object) {
		return nil, errors.New(name + " does not hold a JSON object")
	}
	return doc, nil
}

// partOfExport takes a scope's settings out of what `config export` prints.
func (s Source) partOfExport(scope schema.Scope) (Source, error) {
	files := s.Settings.Get("files").List()
	s.Kind = Exported
	s.Settings = nil
	for _, file := range files {
		fileScope := file.Get("scope").Str()
		if fileScope == schema.User.String() {
			s.Origin = originAt(filepath.Dir(file.Get("path").Str()))
		}
		if fileScope == scope.String() && file.Get("settings").Is(jsonedit.Object) {
			s.Settings = file.Get("settings")
		}
	}
	if s.Settings == nil {
		return Source{}, fmt.Errorf("%s is an export that holds no %s settings", s.Name, scope.Title())
	}
	return s, nil
}

func originAt(claudeDir string) Origin {
	origin := Origin{ClaudeDir: claudeDir}
	if filepath.Base(claudeDir) == ".claude" {
		origin.Home = filepath.Dir(claudeDir)
	}
	return origin
}

// Given lists the settings that the source gives.
func (s Source) Given(c *schema.Catalogue) []schema.Setting {
	given := slices.DeleteFunc(c.Settings(), func(setting schema.Setting) bool {
		// Beside the efforts of single models, the general one is meant for the others.
		isFallback := setting.Holds == schema.EffortLevel && s.Settings.Get("modelSettings") != nil
		return s.Settings.Get(setting.Path...) == nil || isFallback
	})
	for _, variable := range s.Settings.Get("env").Fields() {
		given = append(given, c.Known("env", variable.Name))
	}
	return given
}

// Locate adds the place in the source to an error about one of its values.
func (s Source) Locate(err error) error {
	var path []string
	var value *jsonedit.Value
	if refused, ok := errors.AsType[*store.RefusedError](err); ok {
		path = refused.Path
		value = refused.Value
	} else if wrong, ok := errors.AsType[*store.ValueError](err); ok {
		path = wrong.Path
		value = wrong.Value
	} else {
		return err
	}
	// A value that was merged with what the file holds has no place, but something around it has.
	for depth := len(path); depth >= 0 && (value == nil || value.Doc != s.document); depth-- {
		value = s.Settings.Get(path[:depth]...)
	}
	if value == nil || value.Doc == nil {
		return fmt.Errorf("%s: %w", s.Name, err)
	}
	return fmt.Errorf("%s: %w", value.Position(), err)
}

// Document returns other settings as the contents of the source's own file, so that the values
// which they share keep their lines.
func (s Source) Document(settings *jsonedit.Value) *jsonedit.Document {
	doc := jsonedit.Decode(s.document.Name, s.document.Bytes())
	doc.Root = settings.At(s.document.Root)
	return doc
}
