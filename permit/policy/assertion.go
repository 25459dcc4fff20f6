package policy

// This file reads and judges policy tests that are written in words.

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/permit"
)

// A Tester judges the lines of a policy test, in order:
//
//	deny Bash(curl example.com)    # also allow and ask
//	mode plan                      # for the calls below; "mode" alone ends it
//	setting sandbox.enabled is on  # also "is not", "has" and "lacks"
//	server github is off
type Tester struct {
	policy  *Policy
	mode    permit.Mode
	servers *items.Servers // nil until a line asks
}

// An Assertion is one line of a test, and how it came out.
type Assertion struct {
	Text  string // as written, without its comment
	Holds bool
	Found string // what is so, in words

	Caveats []string // why it may show less than it seems to

	// Verdict is for a call. File and Line say what decides, if that is written somewhere.
	Verdict *permit.Verdict
	File    string
	Line    int
}

// NewTester returns a tester for the policy.
func NewTester(policy *Policy) *Tester { return &Tester{policy: policy} }

// Test judges a line. It returns nil for a comment or a mode. It refuses whatever it would have
// to guess at, lest a test pass that tests nothing.
func (t *Tester) Test(line string) (*Assertion, error) {
	verb, rest := cutWord(strings.TrimSpace(withoutComment(line)))
	verb = strings.ToLower(verb)
	assertion := &Assertion{Text: verb + " " + rest}
	if decision, isDecision := rule.ListNamed(verb); isDecision {
		return assertion, t.testCall(assertion, decision, rest)
	}
	switch verb {
	case "":
		return nil, nil
	case "mode":
		return nil, t.setMode(rest)
	case "setting":
		return assertion, t.testSetting(assertion, rest)
	case "server":
		return assertion, t.testServer(assertion, rest)
	}
	verbs := []string{"allow", "ask", "deny", "mode", "setting", "server"}
	if meant := schema.Nearest(verb, verbs); meant != "" {
		return nil, fmt.Errorf("a line cannot start with %q; write %s", verb, meant)
	}
	return nil, fmt.Errorf("a line starts with allow, ask, deny, mode, setting, server, # or {, not %q", verb)
}

// withoutComment cuts a line at a # that starts a word, outside quotes and parentheses.
func withoutComment(line string) string {
	var quote rune // the mark that is open, or 0
	depth := 0
	previous := ' '
	for i, r := range line {
		switch {
		case r == quote:
			quote = 0
		case quote != 0, previous == '\\':
		case r == '"', r == '\'':
			quote = r
		case r == '(':
			depth++
		case r == ')':
			depth--
		case r == '#' && depth == 0 && unicode.IsSpace(previous):
			return line[:i]
		}
		previous = r
	}
	return line
}

func cutWord(text string) (word, rest string) {
	end := strings.IndexFunc(text, unicode.IsSpace)
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimSpace(text[end:])
}

func (t *Tester) setMode(name string) error {
	mode, isKnown := permit.ModeNamed(name)
	if !isKnown && name != "" {
		return fmt.Errorf("the mode is one of %s, not %q", strings.Join(permit.ModeNames(), ", "), name)
	}
	if ban := modeBan(t.policy.config, mode); ban != "" {
		return fmt.Errorf("%s keeps every session out of %s mode, so nothing can be tested in it", ban, mode)
	}
	t.mode = mode
	return nil
}

func (t *Tester) testCall(a *Assertion, want rule.List, written string) error {
	call, err := permit.ParseCall(written)
	if err != nil {
		return err
	}
	// Taken for a shell command, a slip such as "ask Read .env" would pass.
	if !strings.HasPrefix(written, call.Tool+"(") && written != call.Tool {
		return errors.New("write the call as Tool(subject), as in Bash(git push) or Read(.env)")
	}
	if err := CheckToolName(t.policy.config.Catalogue, call.Tool); err != nil {
		return err
	}
	call.Mode = t.mode
	verdict := t.policy.Check(call)
	a.Verdict = &verdict
	a.Caveats = verdict.Caveats
	a.Holds = verdict.Decision == want
	if !a.Holds && slices.ContainsFunc(t.policy.idleRules(call, verdict), IdleRule.waitsForTrust) {
		a.Caveats = append(slices.Clip(a.Caveats), "a rule that would decide this waits for trust; --trusted counts it")
	}
	if t.mode != "" {
		a.Text += " in " + string(t.mode) + " mode"
	}
	return nil
}

func (t *Tester) testSetting(a *Assertion, written string) error {
	key, rest := cutWord(written)
	relation, typed := cutWord(rest)
	if word, after := cutWord(typed); relation == "is" && word == "not" {
		relation = "is not"
		typed = after
	}
	if typed == "" || !slices.Contains([]string{"is", "is not", "has", "lacks"}, relation) {
		return errors.New(`write setting KEY, then "is", "is not", "has" or "lacks", and a value`)
	}
	setting, err := t.policy.config.Catalogue.Lookup(key)
	if err != nil {
		return err
	}
	resolution := t.resolve(setting)
	a.describe(resolution)
	inForce := resolution.OrDefault()
	if resolution.Inactive.Kind != 0 {
		inForce = setting.DefaultValue()
	}

	switch {
	case relation == "has" || relation == "lacks":
		if setting.Type&schema.List == 0 {
			return fmt.Errorf(`%s is no list; write "is" or "is not"`, key)
		}
		wanted, err := store.ParseItems(setting, nil, []string{typed})
		if err != nil {
			return err
		}
		for _, item := range wanted {
			if err := checkPossible(setting.Each, item); err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
		}
		differs := func(item *jsonedit.Value) bool {
			isSame := func(other *jsonedit.Value) bool { return jsonedit.Equal(item, other) }
			return slices.ContainsFunc(inForce.List(), isSame) != (relation == "has")
		}
		a.Holds = !slices.ContainsFunc(wanted, differs)
	case typed == "unset":
		a.Holds = (resolution.Value == nil) == (relation == "is")
	default:
		wanted, err := store.ParseValue(setting, typed)
		if err == nil {
			err = checkPossible(setting.Field, wanted)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		if wanted != nil && setting.Coerce != nil {
			wanted = setting.Coerce(wanted) // "manual" is in force as "default"
		}
		isOff := wanted.False() && inForce == nil // a switch that has no stated default
		isDefault := wanted == nil && resolution.Value == nil
		isSame := isOff || isDefault || jsonedit.Equal(wanted, inForce)
		// A name with a context suffix is compared as it is written.
		if !isSame && setting.ChoosesSessionModel() && !strings.HasSuffix(wanted.Str(), "]") {
			isSame = t.startsOn(a, wanted.Str())
		}
		a.Holds = isSame == (relation == "is")
	}
	return nil
}

// startsOn reports whether a session gets the model under another name, or by default.
func (t *Tester) startsOn(a *Assertion, name string) bool {
	settings := t.policy.config
	model := settings.SessionModel()
	if model != "" && model != settings.Model() {
		a.Found += "; a session gets " + model
	}
	return model != "" && settings.Catalogue.CoversModel(name, model, false)
}

// checkPossible refuses a value that can never be in force, since "is not" and "lacks" would
// always hold for it.
func checkPossible(field *schema.Field, v *jsonedit.Value) error {
	if field == nil || v == nil {
		return nil
	}
	for _, issue := range field.Issues(v, schema.Managed) {
		if issue.Effect != schema.Loads && issue.Kind != schema.OutOfScope {
			return issue
		}
	}
	return nil
}

// resolve also counts what waits for trust, if the trial does.
func (t *Tester) resolve(setting schema.Setting) config.Resolution {
	resolution := t.policy.config.Resolve(setting)
	for _, layer := range resolution.Layers {
		if t.policy.trial.Trusted && layer.Standing == config.WaitsForTrust {
			resolution.Value = config.Merge(setting.Field, resolution.Value, layer.Value)
		}
	}
	return resolution
}

// describe says what is in force for a setting, with its secrets masked.
func (a *Assertion) describe(r config.Resolution) {
	switch {
	case r.Value == nil && r.DefaultValue() != nil:
		a.Found = "it is not set, and so " + r.DefaultValue().Inline()
	case r.Value == nil:
		a.Found = "it is not set"
	default:
		a.Found = "it is " + r.Redact(r.Value).Inline()
	}
	if r.Inactive.Kind != 0 {
		a.Found += ", but " + r.Inactive.String()
	}
	for _, layer := range r.Layers {
		if layer.Standing == config.InForce || layer.Standing == config.Inactive {
			a.File = layer.File.Path
			a.Line = layer.Saved.Line()
		}
	}
}

// testServer takes one that waits for approval to be on, since a headless session starts it.
func (t *Tester) testServer(a *Assertion, written string) error {
	name, wantsOn := strings.CutSuffix(strings.Join(strings.Fields(written), " "), " is on")
	name, wantsOff := strings.CutSuffix(name, " is off")
	if wantsOn == wantsOff {
		return errors.New(`write server NAME, then "is on" or "is off"`)
	}
	if t.servers == nil {
		t.servers = items.ReadServers(t.policy.config)
	}
	isOn := t.servers.Starts(name)
	a.Holds = isOn == wantsOn
	a.Found = "no server of that name is declared"
	for _, server := range slices.Backward(t.servers.All) {
		starts := server.State == items.Loaded || server.State == items.NeedsApproval
		if server.Name != name || starts != isOn {
			continue
		}
		a.File = server.File
		a.Line = server.Line()
		a.Found = "it is on"
		if !starts {
			a.Found = "it is off: " + server.Reason.String()
		}
	}
	isDeclared := slices.ContainsFunc(t.servers.All, func(s items.Server) bool { return s.Name == name })
	if wantsOff && !isDeclared && !items.IsNameForbidden(t.policy.config, name) {
		a.Caveats = []string{name + " is off only because no file declares it; nothing would stop it"}
	}
	return nil
}
