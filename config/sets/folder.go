package sets

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
	"ccdial/internal/shell"
	"ccdial/internal/text"
)

const (
	maxFiles     = 2000
	maxTotalSize = 16 << 20

	// SettingsFile is the name of a folder source's settings.
	SettingsFile = "settings.json"
	instructions = "CLAUDE.md"
)

// What a folder source carries. Sign-ins, transcripts and installed plugins are not among it.
var (
	carriedFolders = [...]string{"rules", "skills", "agents", "commands", "output-styles", "hooks", "scripts"}
	carriedFiles   = [...]string{instructions, "keybindings.json"}
	litter         = [...]string{".git", ".DS_Store", "__pycache__"}
)

// isCarried reports whether a source may have a file at this path. Markdown or a script at the
// top is carried only if something names it.
func isCarried(name string) bool {
	if !fs.ValidPath(name) || !filepath.IsLocal(name) || strings.ContainsAny(name, "\\\x00") {
		return false
	}
	steps := strings.Split(name, "/")
	if len(steps) > 1 {
		return slices.Contains(carriedFolders[:], steps[0]) && !slices.ContainsFunc(steps, isLitter)
	}
	return slices.Contains(carriedFiles[:], name) || isMarkdown(name) || isScript(name)
}

func isLitter(name string) bool {
	return slices.ContainsFunc(litter[:], func(known string) bool { return strings.EqualFold(name, known) })
}

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

func isScript(name string) bool { return shell.HasScriptEnding(strings.ToLower(name)) }

// check refuses a source that would write where it may not, or more than can be undone.
func (s Source) check() error {
	seen := make(map[string]bool)
	totalSize := 0
	for _, file := range s.Files {
		totalSize += len(file.Contents)
		switch {
		case !isCarried(file.Path):
			return fmt.Errorf("%q is no place for a file of a set-up", file.Path)
		case seen[file.Path]:
			return errors.New(file.Path + " is given twice")
		case len(file.Contents) > items.MaxFileSize:
			return errors.New(file.Path + " is larger than 4 MiB")
		case len(seen) == maxFiles || totalSize > maxTotalSize:
			return errTooMuch
		}
		seen[file.Path] = true
	}
	if s.Servers != nil && !s.Servers.Is(jsonedit.Object) {
		return errors.New("mcpServers has to be an object")
	}
	for _, server := range s.Servers.Fields() {
		if server.Value.Get("command").Str() == "" && server.Value.Get("url").Str() == "" {
			return fmt.Errorf("the server %s has neither a command nor a url", server.Name)
		}
	}
	return nil
}

var errTooMuch = errors.New("it holds more than 2,000 files or 16 MiB")

// A folderReader gathers a source.
type folderReader struct {
	Source
	root      string // with no links in it
	totalSize int
	// lenient leaves out what cannot be carried, where a stranger's folder would be refused.
	lenient bool
	// followsLinks is for the user's own folder, which dotfile managers fill with links.
	followsLinks bool
}

// ReadFolder reads a folder shaped like .claude. Its servers are those of a .mcp.json inside it or,
// for the user's own folder, those of the User scope. Only there may a link lead out.
func ReadFolder(places config.Places, name, folder string) (Source, error) {
	r := newFolderReader(name, folder)
	r.followsLinks = r.root == paths.Real(places.ClaudeDir)
	if err := r.read(places); err != nil {
		return Source{}, err
	}
	hasSettings := r.document != nil
	if !hasSettings && safefile.Exists(filepath.Join(folder, ".claude")) {
		inner := filepath.Join(name, ".claude")
		return Source{}, fmt.Errorf("%s is not shaped like .claude; did you mean %s?", name, inner)
	}
	if !hasSettings && safefile.Exists(filepath.Join(folder, config.ManagedSettingsName)) {
		return Source{}, errors.New(name + " is a folder of managed policy, which ccdial does not install")
	}
	if !hasSettings && len(r.Files) == 0 && r.Servers == nil {
		return Source{}, errors.New(name + " holds no settings.json, and nothing else that belongs in .claude")
	}
	return r.Source, nil
}

// Capture reads the set-up that is in one of this machine's own folders. It leaves out the links
// that lead elsewhere, though not linked settings.
func Capture(places config.Places, folder string) (Source, error) {
	r := newFolderReader(places.Tilde(folder), folder)
	r.lenient = true
	err := r.read(places)
	return r.Source, err
}

func newFolderReader(name, folder string) *folderReader {
	source := Source{Name: name, Kind: Folder, Settings: jsonedit.NewObject()}
	return &folderReader{Source: source, root: paths.Real(folder)}
}

func (r *folderReader) read(places config.Places) error {
	var err error
	r.document, err = r.readObject(SettingsFile)
	if err != nil {
		return err
	}
	if r.document != nil {
		r.Settings = r.document.Root
	}
	isUsers := r.root == paths.Real(places.ClaudeDir)
	if isUsers {
		r.Origin = Origin{Home: places.Home, ClaudeDir: places.ClaudeDir}
		var global *jsonedit.Value
		global, err = places.ReadGlobal()
		r.Servers = global.Get("mcpServers")
	} else {
		err = r.readServers()
	}
	if err != nil {
		return err
	}
	if err := errors.Join(r.readTop(), r.check()); err != nil {
		return fmt.Errorf("%s: %w", r.Name, err)
	}
	if !isUsers {
		r.Origin = r.guessOrigin()
	}
	if isUsers && !r.lenient {
		r.LeftOut = r.Needed // the rest of that folder is Claude Code's own
	}
	return nil
}

// readObject returns nil for a missing file.
func (r *folderReader) readObject(name string) (*jsonedit.Document, error) {
	real := paths.Real(filepath.Join(r.root, name))
	if !r.lenient && !r.followsLinks && !paths.IsInside(r.root, real) {
		return nil, fmt.Errorf("%s: %w", r.Name, errLeadsOut(name, real))
	}
	data, err := safefile.ReadIfThere(real, config.MaxFileSize)
	if err != nil || data == nil {
		return nil, err
	}
	if len(bytes.TrimSpace(data)) == 0 {
		data = []byte("{}\n") // as Claude Code reads an empty file
	}
	return parseObject(filepath.Join(r.Name, name), data)
}

func (r *folderReader) readServers() error {
	doc, err := r.readObject(store.ServerFile)
	if doc == nil {
		return err
	}
	r.Servers = doc.Root.Get("mcpServers")
	if r.Servers == nil && doc.Root.Len() > 0 {
		return errors.New(doc.Name + " has its servers outside mcpServers")
	}
	return nil
}

func errLeadsOut(name, real string) error {
	return fmt.Errorf("%s is a link that leads out of the folder, to %s", name, real)
}

func (r *folderReader) readTop() error {
	entries, err := os.ReadDir(r.root)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var others []string
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case slices.Contains(carriedFolders[:], name) || slices.Contains(carriedFiles[:], name):
			if err := r.readEntry(name, nil); err != nil {
				return err
			}
		case name != SettingsFile && name != store.ServerFile && !isLitter(name):
			others = append(others, name)
		}
	}
	mentions := r.Settings.String() + r.Servers.String()
	for _, file := range r.Files {
		if file.Path == instructions {
			mentions += string(file.Contents)
		}
	}
	for _, name := range others {
		isNamed := strings.Contains(mentions, "/"+name) || strings.Contains(mentions, "@"+name)
		if isCarried(name) && isNamed {
			if err := r.readEntry(name, nil); err != nil {
				return err
			}
			continue
		}
		if !r.lenient {
			r.LeftOut = append(r.LeftOut, name)
		}
		if text.ContainsAny(mentions, "@"+name+"/", "@./"+name+"/", "@~/.claude/"+name+"/") {
			r.Needed = append(r.Needed, name)
		}
	}
	return nil
}

// readEntry reads a file, or all that is in a folder. The parents are the real folders above it.
func (r *folderReader) readEntry(name string, parents []string) error {
	real := paths.Real(filepath.Join(r.root, name))
	info, err := os.Stat(real)
	switch {
	case !r.followsLinks && !paths.IsInside(r.root, real):
		return r.cannotCarry(name, errLeadsOut(name, real))
	case err != nil:
		return r.cannotCarry(name, err)
	case real == r.root || slices.Contains(parents, real):
		return r.cannotCarry(name, errors.New(name+" is a link to a folder that holds it"))
	case !info.IsDir():
		return r.readFile(name, real, info.Mode())
	}
	entries, err := os.ReadDir(real)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if isLitter(entry.Name()) {
			continue
		}
		r.totalSize += len(name) // so that links to folders without files cannot go on for ever
		if r.totalSize > 2*maxTotalSize {
			return errTooMuch
		}
		if err := r.readEntry(name+"/"+entry.Name(), append(parents, real)); err != nil {
			return err
		}
	}
	return nil
}

func (r *folderReader) readFile(name, real string, mode fs.FileMode) error {
	// A link must not bring along what the folder keeps to itself, such as a sign-in.
	if relative, inside := paths.Inside(r.root, real); inside && strings.HasPrefix(relative, ".") {
		return r.cannotCarry(name, fmt.Errorf("%s is a link to %s, which is not carried", name, relative))
	}
	contents, err := safefile.Read(real, items.MaxFileSize)
	if err != nil {
		return r.cannotCarry(name, err)
	}
	r.totalSize += len(contents)
	if len(r.Files) == maxFiles || r.totalSize > 2*maxTotalSize {
		return errTooMuch
	}
	r.Files = append(r.Files, File{Path: name, Contents: contents, Executable: isExecutable(mode, contents)})
	return nil
}

// isExecutable goes by the first line where files have no modes.
func isExecutable(mode fs.FileMode, contents []byte) bool {
	if runtime.GOOS == "windows" {
		return strings.HasPrefix(string(contents), "#!")
	}
	return mode&0o100 != 0
}

func (r *folderReader) cannotCarry(name string, why error) error {
	if !r.lenient {
		return why
	}
	r.LeftOut = append(r.LeftOut, name)
	return nil
}
