package store

import (
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// restore returns the text that a file had before Claude Code rewrote it,
// patched with the real change.
func restore(catalogue *schema.Catalogue, found Change) ([]byte, error) {
	if found.After != nil && len(found.After) == 0 && found.Before != nil {
		return found.Before, nil // Claude Code was stopped between emptying the file and writing it
	}
	before, _ := jsonedit.Parse(found.Path, found.Before)
	rewritten, _ := jsonedit.Parse(found.Path, found.After)
	if !before.Root.Is(jsonedit.Object) || !rewritten.Root.Is(jsonedit.Object) {
		return found.After, nil // a new file, or one that somebody else is editing
	}
	root := realChange(catalogue, before.Root, rewritten.Root, found.Scope)
	for _, key := range []string{"enabledPlugins", "extraKnownMarketplaces"} {
		emptied := root.Get(key)
		if emptied.Is(jsonedit.Object) && emptied.Len() == 0 && !jsonedit.Equal(emptied, before.Root.Get(key)) {
			root = root.Without(key)
		}
	}
	patched, err := before.Patch(root)
	if err != nil {
		return nil, err
	}
	return patched.Bytes(), nil
}

// realChange returns the user's settings with only what a rewrite changed in
// substance. Both sides are compared as Claude Code reads them, so what it
// merely dropped or respelt is no change, while an edit that another program
// made in the meantime is one, and is kept.
func realChange(
	catalogue *schema.Catalogue, before, rewritten *jsonedit.Value, scope schema.Scope,
) *jsonedit.Value {
	from := catalogue.Check(before, scope).Value
	to := catalogue.Check(rewritten, scope).Value
	if from == nil || to == nil {
		// Claude Code copies a file that it cannot load.
		from = before
		to = rewritten
	}
	for field := range schema.All(catalogue.Root(scope).Fields) {
		if field.AliasOf != "" && before.Get(field.Name) != nil {
			inUse := before.Get(field.AliasOf) == nil
			from = respell(from, field, inUse)
			to = respell(to, field, inUse)
		}
	}
	return step{nil, from, to, before}.carry(func(s step) *jsonedit.Value {
		if s.to != nil && s.between(jsonedit.Array) {
			return s.carryItems()
		}
		return s.to
	})
}

// respell undoes Claude Code's renaming of an alias that is in use. One that
// its own key beats is left out of the comparison, and so stays as it is.
func respell(settings *jsonedit.Value, alias *schema.Field, inUse bool) *jsonedit.Value {
	if !inUse {
		return settings.Without(alias.Name)
	}
	if value := settings.Get(alias.AliasOf); value != nil {
		return settings.Without(alias.AliasOf).With(value, alias.Name)
	}
	return settings
}
