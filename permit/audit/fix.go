package audit

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/permit"
	"ccdial/permit/policy"
	"ccdial/permit/preset"
)

// FixTitle names a fix in the history.
const FixTitle = "audit --fix"

// A Fix is the one change that closes findings. Commit its Edits.
type Fix struct {
	Edits   []store.Edit
	Plan    store.Result    // what they would write
	Presets []preset.Preset // those that it adds
	Left    Audit           // as the set-up would be afterwards; its SandboxFault may be of a step not taken

	writer store.Store
	after  *config.Config
	err    error // of the last step

	requiresSandbox bool
	sandboxFault    error
}

// Editable reports whether a fix can take a mode or a rule out of its file.
func Editable(c *config.Config, f Finding) bool {
	scope := c.TargetAt(f.File).Scope
	return scope != schema.Managed && scope != schema.Preferences
}

// Close returns the change that closes what it can of some findings. It resets the mode and takes
// the rules out. For secret files it goes step by step, and stops once they are closed.
func Close(writer store.Store, findings []Finding) (*Fix, error) {
	c := writer.Config
	writer.FollowSymlink = true // nothing is written here
	fix := &Fix{writer: writer}
	var secrets []string
	for _, f := range findings {
		target := c.TargetAt(f.File)
		switch {
		case f.Kind == Secret:
			secrets = append(secrets, f.What)
		case !Editable(c, f):
		case f.Kind == Bypass:
			fix.Edits = append(fix.Edits, store.Set(target, modePath, jsonedit.NewString(string(permit.Default))))
		default:
			allowed := policy.ListPath(rule.Allow)
			fix.Edits = append(fix.Edits, store.Remove(target, allowed, jsonedit.NewString(f.What)))
		}
	}
	if err := fix.try(); err != nil {
		return nil, err
	}
	if c.Lock(c.Catalogue.Known(policy.ListPath(rule.Deny)...)) != "" {
		return fix, nil
	}
	steps := [...]func(*Fix, []Finding){
		(*Fix).denyByPreset, (*Fix).sealSandbox, (*Fix).removeExceptions, (*Fix).denyByName,
		(*Fix).removeExceptions, // of the denials that the last step made
	}
	for _, step := range steps {
		open := slices.DeleteFunc(slices.Clone(fix.Left.Findings), func(f Finding) bool {
			return f.Kind != Secret || !slices.Contains(secrets, f.What)
		})
		if len(open) == 0 {
			break
		}
		next := *fix
		step(&next, open)
		if err := next.try(); err != nil {
			return nil, err
		}
		// A required sandbox that cannot start would keep Claude Code from starting.
		if !next.requiresSandbox || next.Left.Sandbox == Sealed {
			fix = &next
		}
		fix.sandboxFault = next.sandboxFault
	}
	if err := fix.hideFromSubfolders(secrets); err != nil {
		return nil, err
	}
	fix.Left.SandboxFault = fix.sandboxFault
	return fix, nil
}

// IdleFix returns the fix for an audit of secret files alone if it would change nothing, and
// otherwise nil. Where there is one, nothing should offer to close the findings.
func IdleFix(c *config.Config, found Audit) *Fix {
	isOther := func(f Finding) bool { return f.Kind != Secret }
	if len(found.Findings) == 0 || slices.ContainsFunc(found.Findings, isOther) {
		return nil
	}
	fix, err := Close(store.Store{Config: c}, found.Findings)
	if err != nil || !fix.Plan.IsEmpty() {
		return nil
	}
	return fix
}

// try audits the set-up as the edits so far would leave it.
func (fix *Fix) try() error {
	if fix.err != nil {
		return fix.err
	}
	plan, err := fix.writer.Plan(fix.Edits...)
	if err != nil {
		return err
	}
	fix.Plan = plan
	fix.after = plan.After(fix.writer.Config)
	fix.Left = Run(fix.after)
	fix.sandboxFault = cmp.Or(fix.sandboxFault, fix.Left.SandboxFault)
	return nil
}

func (fix *Fix) addPreset(name string, scope schema.Scope) {
	named, _ := preset.Named(name)
	named = named.For(fix.writer.Config)
	file := fix.writer.Config.File(scope, "permissions")
	if preset.ContentsOf(file).State(named) == preset.On {
		return
	}
	change, err := preset.Add(fix.writer, file, named)
	if err != nil {
		fix.err = err
		return
	}
	fix.Presets = append(fix.Presets, named)
	fix.Edits = append(fix.Edits, change.Edits...)
}

func (fix *Fix) denyByPreset([]Finding) { fix.addPreset("secrets", schema.User) }

// sealSandbox turns the sandbox on for this project alone.
func (fix *Fix) sealSandbox(open []Finding) {
	hasOpenCommand := func(f Finding) bool {
		return slices.ContainsFunc(f.Calls, func(call permit.Call) bool { return call.Tool == "Bash" })
	}
	if slices.ContainsFunc(open, hasOpenCommand) {
		fix.requiresSandbox = true
		fix.addPreset("secrets-sandbox", schema.Local)
	}
}

// removeExceptions takes out the entries that leave a file open although the sandbox is sealed.
func (fix *Fix) removeExceptions(open []Finding) {
	var removed []Exception
	for _, f := range open {
		for _, e := range f.Exceptions {
			target := fix.writer.Config.TargetAt(e.File)
			if target.Scope != schema.Managed && !slices.Contains(removed, e) {
				removed = append(removed, e)
				edit := store.Remove(target, strings.Split(e.Key, "."), jsonedit.NewString(e.Entry))
				fix.Edits = append(fix.Edits, edit)
			}
		}
	}
}

// denyByName adds a rule for each file that the presets do not name.
func (fix *Fix) denyByName(open []Finding) {
	checker := policy.New(fix.after, policy.Trial{Trusted: true})
	for _, f := range open {
		isDenied := checker.Check(permit.CallAbout("Read", f.What)).Decision == rule.Deny
		if !isDenied || (fix.Left.Sandbox == Sealed && !fix.Left.sandbox.hidden.Hides(f.What)) {
			fix.deny(f.What)
		}
	}
}

// hideFromSubfolders names the secret files of a repository in full. Its Local file counts in all
// its folders, but the preset's patterns hide only what lies below the one that a session starts in.
func (fix *Fix) hideFromSubfolders(secrets []string) error {
	c := fix.writer.Config
	if c.Git.Checkout == "" || fix.Left.Sandbox != Sealed {
		return nil
	}
	before := len(fix.Edits)
	for _, file := range secrets {
		if paths.IsInside(projectOf(c.Places), file) && !fix.Left.sandbox.hidden.HidesFromAnywhere(file) {
			fix.deny(file)
		}
	}
	if len(fix.Edits) == before {
		return nil
	}
	return fix.try()
}

// deny adds a rule for one file: to the Local file for one of the project, and else to the User file.
func (fix *Fix) deny(file string) {
	c := fix.writer.Config
	pattern := c.Platform.Portable(c.Tilde(file))
	if strings.HasPrefix(pattern, "/") {
		pattern = "/" + pattern
	}
	if relative, inside := paths.Inside(c.Dir, file); inside && c.Git.Checkout == "" {
		pattern = "./" + filepath.ToSlash(relative)
	}
	scope := schema.User
	if paths.IsInside(projectOf(c.Places), file) {
		scope = schema.Local
	}
	denied := policy.ListPath(rule.Deny)
	text := jsonedit.NewString(rule.For("Read", permit.EscapeGlob(pattern)))
	fix.Edits = append(fix.Edits, store.Add(c.File(scope, denied...).Target, denied, text))
}
