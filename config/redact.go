package config

import (
	"slices"
	"strings"

	"ccdial/config/jsonedit"
	"ccdial/config/secret"
)

// Redact masks the secrets in the value of the key called name. It returns v itself when there are none.
func Redact(name string, v *jsonedit.Value) *jsonedit.Value {
	switch {
	case v.Is(jsonedit.String) || v.Is(jsonedit.Number):
		if masked := secret.MaskValue(name, v.Text); masked != v.Text {
			return jsonedit.NewString(masked)
		}
	case v.Is(jsonedit.Array):
		items := slices.Clone(v.Items)
		for i, item := range items {
			// In a list of arguments, a flag names the one after it.
			flag := ""
			if i > 0 && strings.HasPrefix(v.Items[i-1].Str(), "-") && !strings.HasPrefix(item.Str(), "-") {
				flag = v.Items[i-1].Text
			}
			items[i] = Redact(flag, item)
		}
		if !slices.Equal(items, v.Items) {
			return jsonedit.NewArray(items...)
		}
	case v.Is(jsonedit.Object):
		members := slices.Clone(v.Members)
		for i, m := range members {
			members[i].Name, members[i].Value = secret.Mask(m.Name), Redact(m.Name, m.Value)
		}
		if !slices.Equal(members, v.Members) {
			return jsonedit.NewObject(members...)
		}
	}
	return v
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
