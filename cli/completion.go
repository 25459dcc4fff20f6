package cli

import (
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
	"ccdial/internal/text"
)

var shells = []string{"bash", "zsh", "fish"}

// The scripts only relay: "ccdial __complete WORD..." prints what can stand for the last word,
// one "word<TAB>description" to a line. With no answer, the shell completes file names.
const (
	bashCompletion = `_ccdial() {
  local word
  COMPREPLY=()
  while IFS=$'\t' read -r word _; do
    [[ ${COMP_WORDS[COMP_CWORD]} == [\"\']* ]] || word=$(printf %q "$word")
    COMPREPLY+=("$word")
  done < <(ccdial __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _ccdial ccdial`

	zshCompletion = `#compdef ccdial
_ccdial() {
  local line
  local -a found
  for line in ${(f)"$(ccdial __complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"}; do
    found+=("${${line//:/\\:}/$'\t'/:}")
  done
  (( $#found )) && _describe ccdial found || _files
}
if [[ $funcstack[1] == _ccdial ]]; then _ccdial "$@"; else compdef _ccdial ccdial; fi`

	fishCompletion = `function __ccdial_complete
    set -l word (commandline -ct)
    set -l found (ccdial __complete (commandline -opc)[2..] "$word" 2>/dev/null)
    if set -q found[1]
        printf '%s\n' $found
    else
        __fish_complete_path "$word"
    end
end
complete -c ccdial -f -a '(__ccdial_complete)'`
)

func completion(c *call) error {
	i := slices.Index(shells, c.args[0])
	if i < 0 {
		return usagef("the shell is bash, zsh or fish, not %q", c.args[0])
	}
	c.printRaw([]string{bashCompletion, zshCompletion, fishCompletion}[i])
	return nil
}

func complete(c *call) error {
	if len(c.args) == 0 {
		return nil
	}
	// bash makes three words of --scope=user, and the other shells one.
	words := slices.DeleteFunc(c.args[:len(c.args)-1:len(c.args)-1], func(word string) bool { return word == "=" })
	typed, lead := unquoted(c.args[len(c.args)-1]), ""
	if name, value, joined := strings.Cut(typed, "="); typed == "=" {
		typed = ""
	} else if joined && isFlag(typed) {
		words, typed, lead = append(words, name), value, name+"="
	}
	c.args = nil
	for _, candidate := range c.candidates(words, typed) {
		word, description, _ := strings.Cut(candidate, "\t")
		if strings.HasPrefix(word, typed) && text.Sanitize(word) == word && secret.Mask(word) == word {
			c.out.WriteString(strings.TrimSuffix(lead+word+"\t"+text.Sanitize(description), "\t") + "\n")
		}
	}
	return nil
}

// unquoted reads a word that is still being typed, and so may have an open quote.
func unquoted(word string) string {
	if strings.HasPrefix(word, "'") || strings.HasPrefix(word, `"`) {
		return word[1:]
	}
	return strings.NewReplacer(`\\`, `\`, `\`, "").Replace(word)
}

func (c *call) candidates(words []string, typed string) (found []string) {
	commands := allCommands()
	c.command = command{}
	pending, _ := c.sort(words, commands)
	for _, given := range c.given {
		c.bind(given) // a wrong value only means fewer candidates
	}
	defer func() { c.command.neverFails = true }()
	switch {
	case pending != "":
		if f := c.command.flag(pending); f != nil {
			return f.choices
		}
		return nil
	case strings.HasPrefix(typed, "-"):
		for _, f := range slices.Concat(c.command.flags, globalFlags) {
			found = append(found, dashed(f.name)+"\t"+f.help)
		}
		return found
	case len(c.args) == 0:
		for _, word := range subcommands(commands, c.command.name) {
			sub := call{command: c.command}
			sub.descend(word, commands)
			found = append(found, word+"\t"+sub.command.summary)
		}
	}
	if c.command.complete != nil {
		found = append(found, c.command.complete(c)...)
	}
	return found
}

// keys lists the keys that fit, those that the files add included, each with its label.
func (c *call) keys(fits func(schema.Setting) bool) (found []string) {
	settings := schema.Everything()
	if loaded, err := c.config(); err == nil {
		settings = append(settings, loaded.Listed()...)
	}
	for _, s := range settings {
		if fits(s) {
			found = append(found, s.Key()+"\t"+s.Label)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func completeKey(c *call) []string {
	if len(c.args) > 0 {
		return nil
	}
	return c.keys(func(schema.Setting) bool { return true })
}

func completeKeyThenValue(c *call) []string {
	if len(c.args) != 1 {
		return completeKey(c)
	}
	s, err := schema.Lookup(c.args[0])
	switch {
	case err != nil:
		return nil
	case s.Type&schema.Switch != 0:
		return []string{"on", "off"}
	}
	return slices.Concat(s.Choices, s.Suggestions)
}

func completeListThenItem(c *call) []string {
	if len(c.args) == 0 {
		return c.keys(func(s schema.Setting) bool { return s.Type&schema.List != 0 })
	}
	s, err := c.setting(c.args[0])
	if err != nil || !s.Type.Allows(jsonedit.Array) {
		return nil
	}
	if file, err := c.fileOf(s); err == nil && c.command.name == "remove" {
		return file.Saved(s.Path...).Strings()
	}
	if s.Each == nil {
		return nil
	}
	return s.Each.Choices
}
