package cli

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
)

func completionCommands() []command {
	return []command{{
		name:       "completion",
		operands:   "SHELL",
		summary:    "Print the script for tab completion in a shell",
		run:        runCompletion,
		standalone: true,
		complete:   func(*app) []string { return []string{"bash", "zsh", "fish", "powershell"} },
		details: `SHELL is bash, zsh, fish or powershell. Load the script when your shell starts:

  source <(ccdial completion bash)     in ~/.bashrc
  source <(ccdial completion zsh)      in ~/.zshrc, after compinit
  ccdial completion fish | source      in ~/.config/fish/config.fish
  ccdial completion powershell | Out-String | Invoke-Expression     in $PROFILE`,
	}}
}

const completerName = "__complete"

func completerCommands() []command {
	return []command{{
		name: completerName, run: runComplete,
		standalone: true, raw: true, hidden: true, neverFails: true,
	}}
}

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

	// Windows PowerShell drops an empty argument, so the last word always gets the opening quote
	// that unquoted takes off again. That also keeps its backslashes.
	powerShellCompletion = `Register-ArgumentCompleter -Native -CommandName ccdial, ccdial.exe -ScriptBlock {
    param($typed, $line, $cursor)
    $before = $line.CommandElements | Select-Object -Skip 1 |
        Where-Object { $_.Extent.EndOffset -lt $cursor }
    $words = @($before | ForEach-Object {
        if ($_.StringConstantType) { $_.Value } else { $_.Extent.Text }
    })
    $last = "'" + $typed.Trim("'", '"')
    ccdial __complete @words $last 2>$null | ForEach-Object {
        $word, $description = $_ -split '\t', 2
        if (-not $description) { $description = $word }
        $text = $word
        if ($word -notmatch '^[\w./:=-]+$') {
            $text = "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($word) + "'"
        }
        [Management.Automation.CompletionResult]::new($text, $word, 'ParameterValue', $description)
    }
}`
)

func runCompletion(a *app) error {
	var script string
	switch a.args[0] {
	case "bash":
		script = bashCompletion
	case "zsh":
		script = zshCompletion
	case "fish":
		script = fishCompletion
	case "powershell":
		script = powerShellCompletion
	default:
		return usagef("the shell is bash, zsh, fish or powershell, not %q", a.args[0])
	}
	a.out.print(rich.Verbatim(script))
	return nil
}

// runComplete prints the candidates for the last of its operands.
func runComplete(a *app) error {
	if len(a.args) == 0 {
		return nil
	}
	last := len(a.args) - 1
	typed := unquoted(a.args[last])

	// bash makes three words of --scope=user, and the other shells one.
	words := slices.DeleteFunc(slices.Clone(a.args[:last]), func(word string) bool { return word == "=" })
	prefix := ""
	if name, value, joined := strings.Cut(typed, "="); typed == "=" {
		typed = ""
	} else if joined && isFlag(typed) {
		words = append(words, name)
		typed = value
		prefix = name + "="
	}

	var lines []rich.Line
	for _, candidate := range candidates(*a, words, typed) {
		word, description, _ := strings.Cut(candidate, "\t")
		// The shell would insert a masked or escaped word as it is.
		printsAsItIs := text.Sanitize(word) == word && secret.Mask(word) == word
		if !strings.HasPrefix(word, typed) || !printsAsItIs {
			continue
		}
		line := rich.Unwrapped(rich.Plain(prefix + word)).Reveal()
		if description != "" {
			line = append(line, rich.Unwrapped(rich.Plain("\t"+text.Sanitize(description)))...)
		}
		lines = append(lines, line)
	}
	a.out.print(lines...)
	return nil
}

// unquoted reads a word that is still being typed, and so may have an open quote.
func unquoted(word string) string {
	if strings.HasPrefix(word, "'") || strings.HasPrefix(word, `"`) {
		return word[1:]
	}
	return strings.NewReplacer(`\\`, `\`, `\`, "").Replace(word)
}

// candidates returns what can follow the words. It works on a copy of the app, which it sets up as
// if the words were the command line.
func candidates(a app, words []string, typed string) []string {
	commands := allCommands()
	line := readCommandLine(words, commands)
	a.command = line.command
	a.args = line.operands
	for _, given := range line.flags {
		_ = bind(&a, given) // a wrong flag only means fewer candidates
	}

	var found []string
	switch {
	case line.pending != "":
		if f := a.command.flag(line.pending); f != nil {
			return f.choices
		}
		return nil
	case strings.HasPrefix(typed, "-"):
		for _, f := range a.command.allFlags() {
			found = append(found, dashed(f.name)+"\t"+f.help)
		}
		return found
	case len(a.args) == 0:
		for _, word := range subcommands(commands, a.command.name) {
			cmd, _ := subcommand(commands, a.command.name, word)
			found = append(found, word+"\t"+cmd.summary)
		}
	}
	if a.command.complete != nil && (a.command.standalone || a.locate() == nil) {
		found = append(found, a.command.complete(&a)...)
	}
	return found
}

// keysThat lists the keys that fit, those that the files add included, each with its label.
func keysThat(a *app, fit func(schema.Setting) bool) []string {
	settings := a.configAsking(config.AskNothing)
	var found []string
	for _, s := range slices.Concat(settings.Catalogue.Everything(), settings.Listed()) {
		if fit(s) {
			found = append(found, s.Key()+"\t"+s.Label)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func completeKey(a *app) []string {
	if len(a.args) > 0 {
		return nil
	}
	return keysThat(a, func(schema.Setting) bool { return true })
}

func completeKeyThenValue(a *app) []string {
	if len(a.args) != 1 {
		return completeKey(a)
	}
	s, err := a.store().ParseKey(a.args[0])
	switch {
	case err != nil:
		return nil
	case s.Type&schema.Switch != 0:
		return []string{"on", "off"}
	case items.KindNamedBy(s.Field) != "":
		var found []string
		for _, choice := range items.Read(a.loaded, items.Options{}).Choices(s.Field) {
			firstLine, _, _ := strings.Cut(choice.Description, "\n")
			found = append(found, choice.Name+"\t"+firstLine)
		}
		return found
	}
	return slices.Concat(s.Choices, s.Suggestions)
}

func completeListThenItem(a *app) []string {
	if len(a.args) == 0 {
		return keysThat(a, func(s schema.Setting) bool { return s.Type&schema.List != 0 })
	}
	s, err := a.store().ParseKey(a.args[0])
	if err != nil || !s.Type.Allows(jsonedit.Array) {
		return nil
	}
	if file, err := a.fileOf(s); err == nil && a.command.name == "remove" {
		return file.Saved(s.Path...).Strings()
	}
	if s.Each == nil {
		return nil
	}
	return s.Each.Choices
}
