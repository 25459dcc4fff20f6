package cli

import (
	"strings"
	"testing"

	"ccdial/config"
)

// Any command line is refused or gets a command to run, and the same one whether only its own
// family is built or all are.
func FuzzParse(f *testing.F) {
	for _, line := range []string{
		"set model opus --scope=local", "-C dir gate list --json", "mcp add x -- npx -y", "help gate add",
		"run --profile", "--tab", "config set", "plugins marketplace", "set env.A -1 -y", "list list",
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Split(line, " ")
		a := &app{System: System{Env: config.Env{"HOME=/nowhere", "CCDIAL_MANAGED_DIR=/nowhere"}}}
		if err := parse(a, words); err != nil {
			return
		}
		if a.command.run == nil {
			t.Fatal("it is accepted, and has nothing to run")
		}
		own := readCommandLine(words, commandsFor(words)).command.name
		if all := readCommandLine(words, allCommands()).command.name; own != all {
			t.Errorf("its family gives %q, and the whole table %q", own, all)
		}
	})
}

func TestEveryCommandIsInItsOwnFamily(t *testing.T) {
	for _, g := range groups() {
		for _, f := range g.families {
			for _, cmd := range f.commands() {
				if !cmd.isWithin(f.name) {
					t.Errorf("%s is among the commands of %s", cmd.name, f.name)
				}
			}
		}
	}
}
