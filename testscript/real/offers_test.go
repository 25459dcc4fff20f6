//go:build linux

package real

import (
	"os"
	"slices"
	"strings"
	"testing"

	"ccdial/claude"
	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/permit/preset"
	"ccdial/testscript/sandbox"
	"ccdial/tui/form"
)

// TestWhatIsOfferedLoads holds for older releases too. It has one child read every file, and goes
// by the catalogue alone: with the release named, ccdial does not ask the program before a save.
func TestWhatIsOfferedLoads(t *testing.T) {
	sandboxed(t, func(w *world) {
		release, _, _ := strings.Cut(w.run("claude", "--version"), " ")
		options := claude.ProbeOptions{Path: os.Getenv("PATH"), Timeout: patience}
		prober, err := claude.StartProber(w.Context(), os.Getenv(programVariable), options)
		if err != nil {
			w.Fatal(err)
		}
		defer prober.Close()
		files := 0
		load := func(contents string) *jsonedit.Value {
			files++
			probed, err := prober.Ask(w.Context(), []byte(contents))
			if err != nil {
				w.Fatal(err)
			}
			if probed.Settings == nil {
				w.Errorf("%s drops %s: %v", release, contents, probed.Errors)
			}
			return probed.Settings
		}

		const userFile = "~/.claude/settings.json"
		const start = `{"permissions": {"deny": ["Read(./.env)"]}}`
		w.write(userFile, start)
		for _, contents := range w.offeredFiles(release) {
			load(contents)
		}

		commands := []string{
			"setup footer --yes", "setup alerts --yes", "setup gate --yes",
			"set attribution false", "set permissions.defaultMode manual --yes",
		}
		for _, p := range preset.All {
			commands = append(commands, "preset add "+p.Name+" --yes")
		}
		for _, command := range commands {
			w.write(userFile, start)
			w.run("ccdial", append(strings.Fields(command), "--release", release)...)
			written, _ := jsonedit.ParseValue(w.read(userFile))
			loaded := load(w.read(userFile))
			for _, key := range []string{"hooks", "statusLine", "sandbox", "permissions"} {
				isRespelled := written.Get(key, "defaultMode").Str() == "manual"
				if !isRespelled && !jsonedit.Equal(loaded.Get(key), written.Get(key)) {
					w.Errorf("after %s, %s reads %s as %s", command, release, written.Get(key), loaded.Get(key))
				}
			}
		}
		w.Logf("%s has read %d files", release, files)
		if files < 500 {
			w.Error("that is too few")
		}
	})
}

// offeredFiles returns the User file as it would be after each value that the screen offers.
func (w *world) offeredFiles(release string) []string {
	places, err := config.Locate(os.Environ(), sandbox.Project)
	if err != nil {
		w.Fatal(err)
	}
	places.Catalogue = schema.For(release)
	settings := config.Load(places)
	writer := store.Store{Config: settings}
	var files []string
	for _, s := range settings.Listed() {
		if s.Own() || settings.ReadOnly(s, schema.User) != "" {
			continue
		}
		for _, value := range offered(form.Row{Field: s.Field}) {
			// The screen refuses what the plan does.
			plan, _ := writer.Plan(store.Assign(settings.Catalogue, settings.UserFile(), s, value))
			for _, change := range plan.Changes {
				files = append(files, string(change.After))
			}
		}
	}
	return files
}

// offered returns each switch position and choice of a row, at every depth of its form, and an
// example of what has to be typed.
func offered(row form.Row) []*jsonedit.Value {
	field := row.Field
	var values []*jsonedit.Value
	if field.Type&schema.Switch != 0 {
		values = append(values, jsonedit.NewBool(true), jsonedit.NewBool(false))
	}
	for _, choice := range slices.Concat(field.Choices, field.Suggestions) {
		values = append(values, jsonedit.NewString(choice))
	}
	for _, typed := range []string{"https://example.com", "example", "/example", "1", "100000"} {
		if value, err := field.Parse(typed); err == nil && field.Issues(value, schema.User) == nil {
			values = append(values, value)
			break
		}
	}
	if field.Each != nil {
		for _, entry := range offered(form.Row{Field: field.Each}) {
			if field.Type&schema.List != 0 {
				values = append(values, jsonedit.NewArray(entry))
			} else {
				values = append(values, jsonedit.NewObject().With(entry, "example"))
			}
		}
	}
	if field.Fields != nil {
		values = append(values, offeredObjects(row, jsonedit.NewObject())...)
	}
	for _, kind := range schema.Names(field.Variants) {
		values = append(values, offeredObjects(row, jsonedit.NewObject().With(jsonedit.NewString(kind), field.Tag))...)
	}
	return values
}

// offeredObjects fills in what an object requires, and then varies one field at a time.
func offeredObjects(row form.Row, object *jsonedit.Value) []*jsonedit.Value {
	row.Value = object
	children := slices.DeleteFunc(row.Children(), func(child form.Row) bool { return child.Value != nil })
	for _, child := range children {
		if values := offered(child); child.Field.Required && values != nil {
			object = object.With(values[0], child.Name())
		}
	}
	objects := []*jsonedit.Value{object}
	for i, child := range children {
		values := offered(child)
		if row.Field.Holds == schema.HookDefinitions && i > 1 {
			values = values[len(values)-1:] // all events hold the same
		}
		for _, value := range values {
			objects = append(objects, object.With(value, child.Name()))
		}
	}
	return objects
}
