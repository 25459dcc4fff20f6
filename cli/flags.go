package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/semver"
)

// A flag is written --name, or -n if its name is one letter. It may stand anywhere on the line.
// Each is bound to the field of an options struct that receives its value.
type flag struct {
	name    string
	value   string // what help calls its value; "" if it takes none
	help    string
	repeats bool     // it may be given more than once, and each value counts
	choices []string // if there are any, no other value is accepted

	// set stores a value. Its error completes a sentence that starts with the flag: "takes a number".
	set func(shared *sharedOptions, value string) error
}

// boolFlag binds a flag that takes no value.
func boolFlag(field *bool, name, help string) flag {
	return parsedFlag(field, name, "", help, func(string) (bool, error) { return true, nil })
}

// stringFlag binds a flag that takes text. With choices, it takes only those.
func stringFlag[T ~string](field *T, name, value, help string, choices ...string) flag {
	f := parsedFlag(field, name, value, help, func(text string) (T, error) { return T(text), nil })
	f.choices = choices
	return f
}

// optionalFlag is [stringFlag] where empty text differs from no flag, which leaves the field nil.
func optionalFlag(field **string, name, value, help string, choices ...string) flag {
	f := parsedFlag(field, name, value, help, func(text string) (*string, error) { return &text, nil })
	f.choices = choices
	return f
}

// listFlag binds a flag that may be repeated.
func listFlag(field *[]string, name, value, help string) flag {
	f := parsedFlag(field, name, value, help, func(text string) ([]string, error) {
		return append(*field, text), nil
	})
	f.repeats = true
	return f
}

// countFlag binds a flag that takes a number from 1 up.
func countFlag(field *int, name, value, help string) flag {
	return parsedFlag(field, name, value, help, func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < 1 {
			return 0, fmt.Errorf("takes a number from 1 up, not %q", text)
		}
		return n, nil
	})
}

// parsedFlag binds a flag whose value parse reads.
func parsedFlag[T any](field *T, name, value, help string, parse func(string) (T, error)) flag {
	set := func(_ *sharedOptions, text string) (err error) {
		*field, err = parse(text)
		return err
	}
	return flag{name: name, value: value, help: help, set: set}
}

// withHelp returns a shared flag as one command explains it.
func (f flag) withHelp(help string) flag {
	f.help = help
	return f
}

// sharedOptions holds the flags that mean the same in every command that lists them.
type sharedOptions struct {
	dir           string
	release       string
	managed       string
	noUpdateCheck bool
	json          bool
	reveal        bool
	scope         schema.Scope // 0 if none was given
	file          string
	profile       string
	withLogin     bool
	dryRun        bool
	yes           bool
	force         bool
	followSymlink bool
}

var dirFlag = flag{name: "C", value: "DIR", help: "act as if started in DIR",
	set: func(o *sharedOptions, dir string) error { o.dir = dir; return nil }}

// The flags that every command takes.
var globalFlags = []flag{
	dirFlag,
	{name: "release", value: "VERSION", help: "answer for this Claude Code, not the installed one",
		set: (*sharedOptions).setRelease},
	{name: "no-update-check", help: "do not look for a newer ccdial",
		set: func(o *sharedOptions, _ string) error { o.noUpdateCheck = true; return nil }},
	{name: "help", help: "show a command's help",
		set: func(*sharedOptions, string) error { return nil }}, // parse answers it before any binding
}

// The flags that several commands share.
var (
	jsonFlag = flag{name: "json", help: "print JSON",
		set: func(o *sharedOptions, _ string) error { o.json = true; return nil }}
	revealFlag = flag{name: "reveal", help: "show secrets unmasked",
		set: func(o *sharedOptions, _ string) error { o.reveal = true; return nil }}
	scopeFlag = flag{name: "scope", value: "SCOPE", help: "user (the default), project or local",
		choices: []string{"user", "project", "local"}, set: (*sharedOptions).setScope}
	fileScopeFlag = flag{name: "scope", value: "SCOPE", set: (*sharedOptions).setScope,
		help:    "user (the default), project or local; with --file, also managed",
		choices: []string{"user", "project", "local", "managed"}}
	fileFlag = flag{name: "file", value: "PATH", help: "use this settings file instead of a scope",
		set: (*sharedOptions).setFile}
	managedFlag = flag{name: "managed", value: "PATH", set: (*sharedOptions).setManaged,
		help: "try this file or folder in place of the managed settings"}
	dryRunFlag = flag{name: "dry-run", help: "print the diff and write nothing",
		set: func(o *sharedOptions, _ string) error { o.dryRun = true; return nil }}
	yesFlag = flag{name: "yes", help: "do not ask first",
		set: func(o *sharedOptions, _ string) error { o.yes = true; return nil }}
	forceFlag = flag{name: "force",
		help: "save an unknown key, or a value that would do nothing",
		set:  func(o *sharedOptions, _ string) error { o.force = true; return nil }}
	followFlag = flag{name: "follow-symlink", help: "if the User file is a link, write to its target",
		set: func(o *sharedOptions, _ string) error { o.followSymlink = true; return nil }}
)

func (o *sharedOptions) setScope(name string) error { return o.scope.UnmarshalText([]byte(name)) }

func (o *sharedOptions) setRelease(version string) error {
	o.release = strings.TrimPrefix(version, "v")
	if !semver.IsPlain(o.release) {
		return fmt.Errorf("takes a release of Claude Code, such as %s, not %q", schema.NewestRelease, version)
	}
	return nil
}

// setFile refuses the empty path of --file "$UNSET", which would otherwise choose the User file.
func (o *sharedOptions) setFile(path string) error {
	if path == "" {
		return errors.New("needs a path")
	}
	o.file = path
	return nil
}

func (o *sharedOptions) setManaged(path string) error {
	if path == "" {
		return errors.New("needs a path")
	}
	o.managed = path
	return nil
}

// saveFlags returns the flags of a command that writes, and any others given.
func saveFlags(others ...flag) []flag {
	return append(others, dryRunFlag, followFlag, revealFlag, jsonFlag)
}

// dashed returns a flag's name as it is typed.
func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}
