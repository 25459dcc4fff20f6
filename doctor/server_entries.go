package doctor

// This file judges the declarations of MCP servers.

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/internal/secret"
	"ccdial/internal/shell"
	"ccdial/permit/lint"
)

// A serverExam is the look at one declaration.
type serverExam struct {
	*exam
	items.Server
}

func (s *survey) checkServers() {
	if !s.examinesItems() && !s.isPolicyFolder() && !s.hasOwnServers() {
		return
	}
	for _, e := range s.exams {
		if e.kind == serverFile {
			e.checkServersKey()
		}
	}
	for _, server := range s.servers.All {
		if server.Scope != items.Plugin && !isRemark(server.Name) {
			serverExam{s.examOf(server.Scope, server.File), server}.check()
		}
	}
}

// checkServersKey reports the servers of a .mcp.json that stand under another key, or under none.
func (e *exam) checkServersKey() {
	if e.root.Get("mcpServers") != nil {
		return
	}
	isServer := func(m jsonedit.Member) bool {
		return m.Value.Get("command") != nil || m.Value.Get("url") != nil
	}
	for _, m := range e.root.Fields() {
		f := Finding{Effect: EntryIgnored, offset: m.Start, Loses: "none of these servers starts"}
		switch {
		case isServer(m):
			wrapped := jsonedit.NewObject(jsonedit.Member{Name: "mcpServers", Value: e.root})
			f.Message = `servers are read only inside "mcpServers"`
			f.Fix = `put them in "mcpServers": { … }`
			f.repair = &repair{edits: []edit{replacement(e.root, wrapped)}, grants: serverGrants(e.root)}
			f.note = exists(filepath.Join(filepath.Dir(e.file.Path), ".claude-plugin")) // a plugin's needs no key
		case slices.ContainsFunc(m.Value.Fields(), isServer):
			f.Message = human.Brief(jsonedit.Quote(m.Name)) + ` is not read; the key is "mcpServers"`
			f.Fix = `write "mcpServers"`
			f.repair = &repair{edits: []edit{renaming(m.Value, "mcpServers")}, grants: serverGrants(m.Value)}
		default:
			continue
		}
		e.add(f)
		return
	}
}

func replacement(at, with *jsonedit.Value) edit { return edit{at: at, with: []*jsonedit.Value{with}} }

func renaming(at *jsonedit.Value, name string) edit {
	return edit{at: at, with: []*jsonedit.Value{at}, name: name}
}

// serverGrants lists the servers of an object, for a person to approve.
func serverGrants(servers *jsonedit.Value) []string {
	var granted []string
	for _, m := range servers.Fields() {
		granted = append(granted, serverGrant(m.Name, m.Value))
	}
	return granted
}

func serverGrant(name string, declaration *jsonedit.Value) string {
	return secret.Mask("MCP server " + name + ": " + config.Redact("", declaration).Inline())
}

func (e serverExam) check() {
	switch e.Reason {
	case items.MissingType, items.UnknownType, items.MissingCommand, items.MissingURL,
		items.NotText, items.BadTimeout, items.BadOption, items.NotHTTPS, items.ReservedName:
		e.reportSkipped()
	case items.NoReason, items.Unapproved:
		if e.checkSwitch() || e.checkCommand() {
			return
		}
		e.checkArguments()
		e.checkReferences()
	}
}

// finding starts one at a value of the declaration.
func (e serverExam) finding(effect Effect, at *jsonedit.Value, problem, fix string) Finding {
	return Finding{
		Effect: effect, offset: nameStart(at), Message: "server " + human.Brief(e.Name) + ": " + problem,
		Loses: "the server does not start", Fix: fix,
	}
}

// starting returns a repair after which the server may start. Only a .mcp.json takes one.
func (e serverExam) starting(edits ...edit) *repair {
	if e.kind != serverFile {
		return nil
	}
	return &repair{edits: edits, grants: []string{serverGrant(e.Name, e.Declaration)}}
}

// What other programs call the fields and the types of a declaration.
var (
	serverFieldWords = []meaning{
		{"serverurl httpurl baseurl uri endpoint", "url"},
		{"cmd executable", "command"},
	}
	serverTypeWords = []meaning{{"streamablehttp https remote", "http"}, {"local", "stdio"}}
)

func (e serverExam) reportSkipped() {
	d := e.Declaration
	f := e.finding(EntryIgnored, d, e.Reason.String(), correctIt)
	f.cause = e.Reason.ID()
	switch e.Reason {
	case items.MissingType:
		f.Fix = `add "type": ` + jsonedit.Quote(transportOf(d.Get("url")))
		f.repair = e.starting(e.addingType(d.Get("url")))
	case items.UnknownType:
		written := d.Get("type").Str()
		f.offset = nameStart(d.Get("type"))
		nearest := schema.Nearest(written, []string{"stdio", "http", "sse"})
		if meant := cmp.Or(lookUp(serverTypeWords, written), nearest); meant != "" {
			f.Fix = "write " + jsonedit.Quote(meant)
			f.repair = e.starting(replacement(d.Get("type"), jsonedit.NewString(meant)))
		}
	case items.MissingCommand, items.MissingURL:
		e.findMisnamedField(&f)
		e.findCommandList(&f)
	case items.NotText:
		e.findNonText(&f)
	case items.BadTimeout:
		f.offset = nameStart(d.Get("timeout"))
		f.Fix = "write a number of milliseconds, without quotes"
	case items.BadOption:
		name, _ := e.WrongField()
		f = e.finding(EntryIgnored, d.Get(name), "Claude Code refuses this value of "+name, correctIt)
		f.cause = name
	case items.ReservedName:
		f.Fix = "give it another name"
	}
	e.add(f)
}

func transportOf(url *jsonedit.Value) string {
	switch address := strings.TrimRight(url.Str(), "/"); {
	case strings.HasSuffix(address, "/sse"):
		return "sse"
	case strings.HasPrefix(address, "ws"):
		return "ws"
	}
	return "http"
}

func (e serverExam) addingType(url *jsonedit.Value) edit {
	first := []jsonedit.Member{{Name: "type", Value: jsonedit.NewString(transportOf(url))}}
	return replacement(e.Declaration, jsonedit.NewObject(slices.Concat(first, e.Declaration.Members)...))
}

func (e serverExam) findMisnamedField(f *Finding) {
	for _, m := range e.Declaration.Fields() {
		meant := cmp.Or(lookUp(serverFieldWords, m.Name), schema.Nearest(m.Name, []string{"command"}))
		if meant == "" || e.Declaration.Get(meant) != nil || m.Value.Str() == "" {
			continue
		}
		problem := human.Brief(jsonedit.Quote(m.Name)) + " is not read"
		*f = e.finding(EntryIgnored, m.Value, problem, "write "+jsonedit.Quote(meant))
		edits := []edit{renaming(m.Value, meant)}
		if meant == "url" && e.Declaration.Get("type") == nil {
			f.Fix += `, and add "type": ` + jsonedit.Quote(transportOf(m.Value))
			edits = append(edits, e.addingType(m.Value))
		}
		f.repair = e.starting(edits...)
		return
	}
}

// findCommandList is for "command": ["npx", "server"], as other programs have it.
func (e serverExam) findCommandList(f *Finding) {
	command := e.Declaration.Get("command")
	words := command.Strings()
	if len(words) == 0 || len(words) != command.Len() {
		return
	}
	const fix = `write the program alone, and the other words in "args"`
	*f = e.finding(EntryIgnored, command, "the command is a list", fix)
	if e.Declaration.Get("args") == nil {
		split := e.Declaration.With(command.Items[0], "command").With(jsonedit.NewStrings(words[1:]...), "args")
		f.repair = e.starting(replacement(e.Declaration, split))
	}
}

// findNonText points at the first value that is not text, and offers quotes if they mend its field.
func (e serverExam) findNonText(f *Finding) {
	name, _ := e.WrongField()
	f.offset = nameStart(e.Declaration.Get(name))
	var edits []edit
	for _, value := range e.values(name) {
		switch {
		case value.Is(jsonedit.String):
		case value.IsContainer() || value.Is(jsonedit.Null):
			f.offset = value.Start
			return
		default:
			edits = append(edits, replacement(value, jsonedit.NewString(value.Text)))
		}
	}
	if edits != nil {
		f.offset = edits[0].at.Start
		f.Fix = "put it in quotes"
		f.repair = e.starting(edits...)
	}
}

// values returns what the lists and objects of the declaration with those names hold.
func (e serverExam) values(names ...string) []*jsonedit.Value {
	var values []*jsonedit.Value
	for _, name := range names {
		values = append(values, e.Declaration.Get(name).List()...)
		for _, m := range e.Declaration.Get(name).Fields() {
			values = append(values, m.Value)
		}
	}
	return values
}

// checkSwitch reports a field by which other programs turn a server off, and whether there is one.
func (e serverExam) checkSwitch() bool {
	off := e.Declaration.Get("disabled")
	if !off.True() {
		off = e.Declaration.Get("enabled")
		if !off.False() {
			return false
		}
	}
	f := e.finding(EntryIgnored, off, "no field of a declaration turns it off", "")
	f.suggest("delete the field, and in this project run", "ccdial mcp disable "+shell.Quote(e.Name))
	f.Loses = "the server starts all the same"
	f.Protection = true
	f.cause = f.Loses
	e.add(f)
	return true
}

// checkCommand reports a program that cannot be started, and whether that is certain. No shell reads the line.
func (e serverExam) checkCommand() bool {
	value := e.Declaration.Get("command")
	command := value.Str()
	canLook := e.Platform.IsNative() && !e.Platform.IsWindows()
	if e.Transport() != "stdio" || strings.Contains(command, "${") || !canLook {
		return false
	}
	f := e.finding(NeverMatches, value, "", "")
	isPath := strings.Contains(command, "/")
	rest, inHome := paths.CutHome(command)
	path := e.Abs(command)
	switch {
	case inHome:
		meant := "${HOME}/" + strings.TrimPrefix(rest, "/")
		f.Message += "~ is not expanded in a command"
		f.Fix = "write " + human.Brief(meant)
		f.cause = "~"
		f.repair = e.starting(replacement(value, jsonedit.NewString(meant)))
	case isPath && exists(path):
		failed := e.judgeScript(script{written: command, path: path, direct: true})
		if failed == nil {
			return false
		}
		f = e.scriptFinding(value, failed)
	case strings.HasPrefix(command, "$"):
		f.Message += "a variable is filled in only where it is written ${NAME}"
		f.Fix = "put its name in braces"
	case strings.Contains(command, " ") && !filepath.IsAbs(command):
		f.Message += "the command is the program alone, and is not split at spaces"
		f.Fix = `move the other words into "args"`
	case isPath:
		f.Message += human.Brief(command) + " does not exist"
		f.Fix = "install the program there, or correct the path"
		f.cause = outermostMissing(path)
		// It may have to be built first, or belong to another project or machine.
		f.note = !filepath.IsAbs(command) || e.Alone
	case e.judgeProgram(command) == nil:
		return false
	default:
		f.Message += human.Brief(command) + " is not on the PATH"
		f.Fix = "install it, or write its full path"
		f.cause = command
		f.note = true
	}
	e.add(f)
	return !f.note
}

// checkArguments reports a script that is not there, and a ~ that no shell expands.
func (e serverExam) checkArguments() {
	var words []shell.Word
	for _, text := range e.CommandLine() {
		words = append(words, shell.Word{Value: text})
	}
	if _, isShellLine := shell.Script(words); isShellLine || e.Transport() != "stdio" {
		return
	}
	_, script := findScript(words)
	for _, value := range e.values("args", "env") {
		isScript := !script.direct && value.Text == script.written
		rest, inHome := strings.CutPrefix(value.Str(), "~/")
		switch {
		case inHome:
			meant := "${HOME}/" + rest
			problem := "~ is not expanded in " + human.Brief(value.Text)
			f := e.finding(NeverMatches, value, problem, "write "+human.Brief(meant))
			f.cause = "~"
			f.note = !isScript // the program may expand it itself
			f.repair = e.starting(replacement(value, jsonedit.NewString(meant)))
			e.add(f)
		case isScript && filepath.IsAbs(value.Text) && !strings.Contains(value.Text, "${"):
			script.path = value.Text
			if failed := e.judgeScript(script); failed != nil {
				e.add(e.scriptFinding(value, failed))
			}
		}
	}
}

// scriptFinding is for a server whose script cannot run, or fails in part.
func (e serverExam) scriptFinding(at *jsonedit.Value, failed *failure) Finding {
	f := e.finding(NeverMatches, at, failed.Message, failed.Fix)
	f.Command = failed.Command
	f.note = failed.note && !failed.missing
	if failed.partial && !failed.exitsTwo {
		f.Loses = "the script does not work as written, so the server may not start"
	}
	return f
}

// checkReferences reports the variables that stay as text.
func (e serverExam) checkReferences() {
	texts := e.values("args", "env", "headers")
	texts = append(texts, e.Declaration.Get("command"), e.Declaration.Get("url"))
	for _, value := range texts {
		if _, rest, isPrefixed := strings.Cut(value.Str(), "${env:"); isPrefixed {
			name, _, _ := strings.Cut(rest, "}")
			e.reportSpelling(value, "${env:"+name+"}", name)
		}
	}
	for _, value := range e.values("env", "headers") {
		name, isReference := strings.CutPrefix(strings.TrimPrefix(value.Str(), "Bearer "), "$")
		if isReference && lint.IsVariableName(name) && name == strings.ToUpper(name) {
			e.reportSpelling(value, "$"+name, name)
		}
	}
	// A session may be started from a shell that has them.
	for _, unset := range e.Unset {
		if !lint.IsVariableName(unset.Name) {
			continue
		}
		f := e.finding(NeverMatches, e.Declaration, unset.Name+" is not set here, so its reference stays as text",
			"set it before Claude Code starts; a .env file is not read")
		f.offset = e.lineStart(unset.Line)
		f.cause = "unset"
		e.note(f)
	}
}

func (e serverExam) reportSpelling(value *jsonedit.Value, written, name string) {
	meant := "${" + name + "}"
	f := e.finding(NeverMatches, value, human.Brief(written)+" is not filled in", "write "+human.Brief(meant))
	f.Loses = "the server gets that very text"
	f.cause = f.Loses
	f.repair = e.starting(replacement(value, jsonedit.NewString(strings.ReplaceAll(value.Text, written, meant))))
	e.add(f)
}
