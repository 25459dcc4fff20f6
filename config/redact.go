package config

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
)

// Redact masks the secrets in the value of the key called name, which may be a dotted path. It
// returns v itself when there are none.
func Redact(name string, v *jsonedit.Value) *jsonedit.Value {
	switch {
	case v.Is(jsonedit.String) || v.Is(jsonedit.Number):
		// A header may carry a key under any name.
		if strings.HasPrefix(name, "headers.") || strings.Contains(name, ".headers.") {
			name = "token"
		}
		if masked := secret.MaskValue(name, v.Text); masked != v.Text {
			return jsonedit.NewString(masked)
		}
	case v.Is(jsonedit.Array):
		if name == "args" {
			v = redactArguments("", v)
		}
		items := slices.Clone(v.Items)
		for i, item := range items {
			items[i] = Redact(ItemName(name, v, i), item)
		}
		if !slices.Equal(items, v.Items) {
			return jsonedit.NewArray(items...)
		}
	case v.Is(jsonedit.Object):
		members := slices.Clone(v.Members)
		for i, m := range members {
			members[i].Name = secret.Mask(m.Name)
			members[i].Value = Redact(memberName(name, m), m.Value)
			if m.Name == "args" {
				members[i].Value = redactArguments(v.Get("command").Str(), members[i].Value)
			}
		}
		if !slices.Equal(members, v.Members) {
			return jsonedit.NewObject(members...)
		}
	}
	return v
}

// redactArguments masks what only the program gives away, such as the -p of sshpass.
func redactArguments(program string, list *jsonedit.Value) *jsonedit.Value {
	words := []string{program}
	for _, item := range list.List() {
		words = append(words, item.Str())
	}
	for i, masked := range secret.MaskWords(words)[1:] {
		if masked != words[i+1] {
			list = list.With(jsonedit.NewString(masked), strconv.Itoa(i))
		}
	}
	return list
}

// Redact is [Redact] for a value of the setting, which may be one item of a list.
func (r Resolution) Redact(v *jsonedit.Value) *jsonedit.Value {
	last := len(r.Path) - 1
	if i, err := strconv.Atoi(r.Path[last]); err == nil {
		for _, l := range r.Layers {
			v = Redact(ItemName(strings.Join(r.Path[:last], "."), l.File.Saved(r.Path[:last]...), i), v)
		}
	}
	v = Redact(r.Key(), v)
	if r.Path[last] == "args" {
		for _, l := range r.Layers {
			v = redactArguments(l.File.Saved(r.Path[:last]...).Get("command").Str(), v)
		}
	}
	return v
}

// ItemName returns the name that an item of the list called name is masked by. In a list of
// arguments, a flag names the one after it.
func ItemName(name string, list *jsonedit.Value, i int) string {
	items := list.List()
	isFlag := func(i int) bool { return 0 <= i && i < len(items) && strings.HasPrefix(items[i].Str(), "-") }
	if isFlag(i-1) && !isFlag(i) {
		return items[i-1].Text
	}
	return name
}

func memberName(object string, m jsonedit.Member) string {
	if object == "headers" || strings.HasSuffix(object, ".headers") {
		return "headers." + m.Name
	}
	if m.Name == "value" || m.Name == "default" {
		return object // as in "password": {"value": "…"}
	}
	return m.Name
}

// RedactText masks the secrets in the text of a settings file, valid or not, and keeps its layout.
func RedactText(text string) string {
	doc, err := jsonedit.Parse("", []byte(text))
	if err != nil || doc.Root == nil {
		return secret.Mask(text)
	}
	masked := Redact("", doc.Root)
	if masked == doc.Root {
		return text
	}
	if doc, err = doc.Patch(masked); err != nil {
		return secret.Mask(text)
	}
	return doc.Text
}

// SecretSpans returns, in order, the parts of a document's text to hide when a piece of it is shown:
// what looks like a secret, and each value that only its place gives away, such as a header's.
func SecretSpans(doc *jsonedit.Document) []secret.Span {
	suspects := secret.Suspects(doc.Text)
	spans := slices.Clone(suspects)
	var compare func(v, masked *jsonedit.Value)
	compare = func(v, masked *jsonedit.Value) {
		if v == masked {
			return
		}
		for i, item := range v.Items {
			compare(item, masked.Items[i])
		}
		for i, m := range v.Members {
			compare(m.Value, masked.Members[i].Value)
		}
		next := sort.Search(len(suspects), func(i int) bool { return suspects[i].End > v.Start })
		isSuspect := next < len(suspects) && suspects[next].Start < v.End
		switch {
		case v.Is(jsonedit.String) && !isSuspect:
			spans = append(spans, secret.Span{Start: v.Start + len(`"`), End: v.End - len(`"`)})
		case v.Is(jsonedit.Number) && !isSuspect:
			spans = append(spans, secret.Span{Start: v.Start, End: v.End})
		}
	}
	compare(doc.Root, Redact("", doc.Root))
	slices.SortFunc(spans, func(a, b secret.Span) int { return a.Start - b.Start })
	return spans
}
