package settings

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/permit"
	"ccdial/permit/lint"
	"ccdial/permit/policy"
	"ccdial/tui/form"
	"ccdial/tui/widget"
)

func ruleList(setting schema.Setting) (permit.List, bool) {
	name, ok := strings.CutPrefix(setting.Key(), "permissions.")
	list, named := permit.ListNamed(name)
	return list, ok && named
}

func (e *Editor) editRules(options *form.Options, list permit.List) {
	settings := e.workspace.Config
	coverage := sync.OnceValue(func() *permit.Coverage { return permit.NewCoverage(policy.Rules(settings)) })
	var oneAtATime sync.Mutex
	e.adviseOnEntries(options, func(text string) advice {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		rule, err := permit.Parse(text, list)
		if err != nil {
			return advice{}
		}
		base := policy.Base(settings, e.target)
		folders := &lint.Folders{Home: settings.Home, Claude: settings.ClaudeDir, Start: settings.Dir, Anchor: base}
		if flaw := lint.Rule(text, list, folders); flaw != nil {
			return adviceOn(flaw)
		}
		for cover := range coverage().Of(&permit.Entry{Rule: rule, File: e.target.Path, Base: base}) {
			if cover.List > list {
				return advice{rich.Warn("! overruled"), []rich.Line{rich.Warning(secret.Mask(
					"The " + cover.List.String() + " rule " + cover.Text + " in " + settings.Short(cover.File) + " comes first."))}}
			}
		}
		return advice{}
	})

	var lists []schema.Setting
	for other := permit.Allow; other <= permit.Deny; other++ {
		lists = append(lists, schema.Known(policy.ListPath(other)...))
	}
	options.MoreKeys = func(row form.Row) []widget.Binding {
		return []widget.Binding{e.moveKey(row, lists), widget.Key("t", "try", e.try).When(e.Playground != nil)}
	}
}

// adviceOn words the flaw of a rule, a matcher or a condition.
func adviceOn(flaw *lint.Flaw) advice {
	if flaw == nil {
		return advice{}
	}
	message := rich.Capitalize(flaw.Problem) + "."
	if len(flaw.Repair) > 0 {
		message += " Write " + strings.Join(flaw.Repair, " and ") + "."
	} else if flaw.Advice != "" {
		message += " " + rich.Capitalize(flaw.Advice) + "."
	}
	mark := rich.Warn("! never matches")
	if flaw.Doubt {
		mark = rich.Muted("? check")
	}
	return advice{mark, []rich.Line{rich.Warning(secret.Mask(message))}}
}

func (e *Editor) editDirectories(options *form.Options) {
	places := e.workspace.Config.Places
	e.adviseOnEntries(options, func(path string) advice {
		if path == "~" || strings.HasPrefix(path, "~/") {
			path = filepath.Join(places.Home, path[1:])
		}
		path = places.Abs(path)
		switch info, err := os.Stat(path); {
		case errors.Is(err, fs.ErrNotExist):
			return advice{rich.Warn("! missing"), []rich.Line{rich.Warning("There is no folder " + places.Tilde(path) + ".")}}
		case err == nil && !info.IsDir():
			return advice{rich.Warn("! a file"), []rich.Line{rich.Warning(places.Tilde(path) + " is a file, not a folder.")}}
		}
		return advice{}
	})
	options.MoreKeys = func(row form.Row) []widget.Binding {
		return []widget.Binding{e.moveKey(row, []schema.Setting{e.setting})}
	}
}

func (e *Editor) adviseOnEntries(options *form.Options, find func(text string) advice) {
	on := func(row form.Row) advice {
		text := row.Value.Str()
		if text == "" {
			return advice{}
		}
		return e.advise(text, func() advice { return find(text) })
	}
	options.Mark = func(row form.Row) rich.Span { return on(row).mark }
	options.Remarks = func(row form.Row) []rich.Line { return on(row).remarks }
}

// try opens the playground on the settings as a save would leave them.
func (e *Editor) try() {
	writer := e.workspace.Store()
	writer.FollowSymlink = true // nothing is written
	var edits []store.Edit
	if e.Unsaved() {
		edits = append(e.moveEdits(), store.Set(e.target, e.setting.Path, e.form.Draft()))
	}
	widget.Go(e.host, func(context.Context) (*config.Config, error) {
		plan, err := writer.Plan(edits...)
		draft := plan.After(writer.Config)
		draft.Settle()
		return draft, err
	}, func(draft *config.Config, err error) {
		if err != nil {
			e.host.Fail(e.workspace.Explain(err))
			return
		}
		e.host.Push(e.Playground(draft))
	})
}
