package report

import (
	"ccdial/config"
	"ccdial/doctor/review"
	"ccdial/internal/rich"
	"ccdial/internal/text"
)

// Unfollowed holds the files that a branch changes, and the earlier commands that may load them.
type Unfollowed struct {
	Files    []string `json:"files"`
	Commands []Risk   `json:"commands"`

	shortFiles []string
}

func newUnfollowed(places config.Places, found review.Unfollowed, mask func(string) string) *Unfollowed {
	if len(found.Files) == 0 {
		return nil
	}
	u := &Unfollowed{}
	for _, file := range found.Files {
		u.Files = append(u.Files, mask(file))
		u.shortFiles = append(u.shortFiles, mask(places.Short(file)))
	}
	for _, command := range found.Commands {
		u.Commands = append(u.Commands, newRisk(places, command, mask))
	}
	return u
}

// sentence names the first few files and commands.
func (u *Unfollowed) sentence() string {
	const maxCommandWidth = 60
	var commands []string
	for _, command := range u.Commands {
		value := text.CutUnmasked(asWritten(command.value), maxCommandWidth)
		commands = append(commands, command.subject+" ("+value+")")
	}
	files := "what has changed (" + fewNames(u.shortFiles) + ")"
	return asWritten(files + ", if it is loaded by " + fewNames(commands))
}

// Headline says in one line what may be loaded, and by what.
func (u *Unfollowed) Headline() rich.Line {
	label := rich.Label("may run", riskIndent)
	label.Style = rich.WarnStyle
	return rich.Line{label, rich.Plain(u.sentence())}.Reveal()
}

// Details gives every command and every file.
func (u *Unfollowed) Details() []rich.Line {
	lines := []rich.Line{u.Headline()}
	for _, command := range u.Commands {
		lines = append(append(lines, nil), command.Lines()...)
	}
	lines = append(lines, nil, rich.Line{rich.Strong("Changed files")})
	for _, file := range u.shortFiles {
		lines = append(lines, rich.Line{rich.Label("", riskIndent), rich.Plain(asWritten(file))})
	}
	return revealAll(lines)
}
