package items

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

func (r *reader) readKeybindings() {
	f := r.readJSON(User, r.config.ClaudeDir, "keybindings.json")
	if f == nil {
		return
	}
	item := r.add(r.userSource(), Keybindings, "keybindings.json", f.Path)
	if f.Doc != nil {
		item.Markdown = Markdown{Text: f.Doc.Text, Body: f.Doc.Text, BodyLine: 1}
	}
	if f.Err != nil {
		item.stop(ReadFailure(f.Err))
		return
	}
	if cause := bindingsFault(f.Root()); cause.Reason != NoReason {
		item.stop(cause)
		return
	}
	for _, block := range f.Root().Get("bindings").List() {
		checkBindings(item, r.config.Catalogue, block)
	}
}

// bindingsFault returns what makes Claude Code drop the whole file.
func bindingsFault(root *jsonedit.Value) Cause {
	fault := func(at *jsonedit.Value, words string) Cause {
		return Cause{Reason: BadBindings, Line: at.Line(), Subject: words}
	}
	if !root.Get("bindings").Is(jsonedit.Array) {
		return fault(root, `it has to be an object with a list called "bindings"`)
	}
	for _, block := range root.Get("bindings").List() {
		if !block.Get("context").Is(jsonedit.String) || !block.Get("bindings").Is(jsonedit.Object) {
			return fault(block, `each block needs a "context" and an object called "bindings"`)
		}
		for _, binding := range block.Get("bindings").Fields() {
			if !binding.Value.Is(jsonedit.String) && !binding.Value.Is(jsonedit.Null) {
				return fault(binding.Value, "the action of "+binding.Name+" is neither text nor null")
			}
		}
	}
	return Cause{}
}

func checkBindings(item *Item, catalogue *schema.Catalogue, block *jsonedit.Value) {
	context := block.Get("context")
	if !slices.Contains(catalogue.KeyContexts(), context.Text) {
		meant := schema.Nearest(context.Text, catalogue.KeyContexts())
		item.flaw(Cause{Reason: UnknownContext, Line: context.Line(), Subject: context.Text, Meant: meant})
		return
	}
	reserved := []string{"ctrl+c", "ctrl+d", "ctrl+m", "ctrl+i", "ctrl+h", "ctrl+["}
	for _, binding := range block.Get("bindings").Fields() {
		line := binding.Value.Line()
		action := binding.Value.Str()
		isCommand := strings.HasPrefix(action, "command:")
		switch {
		case !isChord(binding.Name):
			item.flaw(Cause{Reason: BadKey, Line: line, Subject: binding.Name, Meant: mendChord(binding.Name)})
		case binding.Value.Is(jsonedit.Null):
		case slices.Contains(reserved, strings.ToLower(binding.Name)):
			item.flaw(Cause{Reason: ReservedKey, Line: line, Subject: binding.Name})
		case isCommand && context.Text != "Chat":
			item.flaw(Cause{Reason: CommandOutsideChat, Line: line, Subject: action})
		case !isCommand && !slices.Contains(catalogue.KeyActions(), action):
			meant := schema.Nearest(action, catalogue.KeyActions())
			item.flaw(Cause{Reason: UnknownAction, Line: line, Subject: action, Meant: meant})
		}
	}
}

// isChord reports whether text is one or more key presses, such as "ctrl+x ctrl+e".
// Any word may be the name of a key.
func isChord(text string) bool {
	modifiers := strings.Fields("ctrl control alt opt option meta shift cmd command super win")
	for press := range strings.FieldsSeq(strings.ToLower(text)) {
		parts := strings.Split(press, "+")
		key := parts[len(parts)-1]
		hasDash := utf8.RuneCountInString(key) > 1 && strings.Contains(key, "-")
		if key == "" || hasDash || slices.Contains(modifiers, key) {
			return false
		}
		for _, modifier := range parts[:len(parts)-1] {
			if !slices.Contains(modifiers, modifier) {
				return false
			}
		}
	}
	return text != ""
}

// mendChord turns "alt + j" and "alt-j" into "alt+j". It returns "" if that does not help.
func mendChord(text string) string {
	if mended := strings.NewReplacer(" + ", "+", "-", "+").Replace(text); isChord(mended) {
		return mended
	}
	return ""
}
