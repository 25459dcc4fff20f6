package form

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
)

// A vault keeps the secrets of a value that is being edited as text. Each is
// replaced by a numbered mask, which turns back into it wherever it ends up.
type vault map[string]*jsonedit.Value

// maskStart is how every mask begins.
const maskStart = "[redacted-secret"

// hide returns root with its secrets in the vault.
func (v *vault) hide(root *jsonedit.Value) *jsonedit.Value {
	return rewrite(root, nil, func(path []string, value *jsonedit.Value) *jsonedit.Value {
		masked := mask(root, path, value.Text)
		if masked == value.Text && !strings.Contains(masked, maskStart) {
			return value
		}
		before, _, _ := strings.Cut(masked, maskStart)
		parts := strings.Split(masked, secret.Placeholder)
		after := parts[len(parts)-1]
		hidden, hasBefore := strings.CutPrefix(value.Text, before)
		hidden, hasAfter := strings.CutSuffix(hidden, after)
		if hasBefore && hasAfter && hidden != value.Text && !strings.Contains(after, maskStart) {
			return jsonedit.NewString(before + v.keep(jsonedit.NewString(hidden)) + after)
		}
		return jsonedit.NewString(v.keep(value))
	})
}

func (v *vault) keep(hidden *jsonedit.Value) (mask string) {
	if *v == nil {
		*v = vault{}
	}
	mask = fmt.Sprintf("%s %d]", maskStart, len(*v)+1)
	(*v)[mask] = hidden
	return mask
}

// restore puts the secrets back, and fails on a mask that is not the vault's.
func (v vault) restore(root *jsonedit.Value) (restored *jsonedit.Value, err error) {
	restored = rewrite(root, nil, func(_ []string, value *jsonedit.Value) *jsonedit.Value {
		if !strings.Contains(value.Text, maskStart) {
			return value
		}
		if whole := v[value.Text]; whole != nil {
			return whole
		}
		parts := strings.Split(value.Text, maskStart)
		for i, part := range parts[1:] {
			number, rest, closed := strings.Cut(part, "]")
			if hidden := v[maskStart+number+"]"]; hidden != nil && closed {
				parts[i+1] = hidden.Text + rest
			} else {
				err = errMasked
			}
		}
		return jsonedit.NewString(strings.Join(parts, ""))
	})
	return restored, err
}

// rewrite returns a tree with each string and number changed, and each name,
// which is passed as a string without a path.
func rewrite(v *jsonedit.Value, path []string, change func(path []string, v *jsonedit.Value) *jsonedit.Value) *jsonedit.Value {
	switch v.Kind {
	case jsonedit.String, jsonedit.Number:
		return change(path, v)
	case jsonedit.Array:
		items := make([]*jsonedit.Value, len(v.Items))
		path = append(slices.Clip(path), "")
		for i, item := range v.Items {
			path[len(path)-1] = strconv.Itoa(i)
			items[i] = rewrite(item, path, change)
		}
		return jsonedit.NewArray(items...)
	case jsonedit.Object:
		members := slices.Clone(v.Members)
		for i, member := range members {
			members[i].Name = change(nil, jsonedit.NewString(member.Name)).Text
			members[i].Value = rewrite(member.Value, append(slices.Clip(path), member.Name), change)
		}
		return jsonedit.NewObject(members...)
	}
	return v
}
