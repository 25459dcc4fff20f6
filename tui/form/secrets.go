package form

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
)

// hiddenSecrets are those of a value that is being edited as text, by the numbered mask that stands
// for each. A mask turns back into its secret wherever it ends up.
type hiddenSecrets map[string]*jsonedit.Value

// maskStart is how every mask begins.
const maskStart = "[redacted-secret"

// hide returns root with a mask in place of each secret.
func (h *hiddenSecrets) hide(root *jsonedit.Value) *jsonedit.Value {
	return rewrite(root, nil, func(path []string, value *jsonedit.Value) *jsonedit.Value {
		masked := mask(root, path, value.Text)
		if masked == value.Text && !strings.Contains(masked, maskStart) {
			return value
		}
		// The text before the first secret and after the last stays readable, if it can be told apart.
		before, _, _ := strings.Cut(masked, maskStart)
		parts := strings.Split(masked, secret.Placeholder)
		after := parts[len(parts)-1]
		hidden, hasBefore := strings.CutPrefix(value.Text, before)
		hidden, hasAfter := strings.CutSuffix(hidden, after)
		if hasBefore && hasAfter && hidden != value.Text && !strings.Contains(after, maskStart) {
			return jsonedit.NewString(before + h.add(jsonedit.NewString(hidden)) + after)
		}
		return jsonedit.NewString(h.add(value))
	})
}

func (h *hiddenSecrets) add(hidden *jsonedit.Value) (mask string) {
	if *h == nil {
		*h = hiddenSecrets{}
	}
	mask = fmt.Sprintf("%s %d]", maskStart, len(*h)+1)
	(*h)[mask] = hidden
	return mask
}

// restore puts the secrets back, and fails on a mask that stands for none.
func (h hiddenSecrets) restore(root *jsonedit.Value) (restored *jsonedit.Value, err error) {
	restored = rewrite(root, nil, func(_ []string, value *jsonedit.Value) *jsonedit.Value {
		if !strings.Contains(value.Text, maskStart) {
			return value
		}
		if whole := h[value.Text]; whole != nil {
			return whole
		}
		parts := strings.Split(value.Text, maskStart)
		for i, part := range parts[1:] {
			number, rest, closed := strings.Cut(part, "]")
			if hidden := h[maskStart+number+"]"]; hidden != nil && closed {
				parts[i+1] = hidden.Text + rest
			} else {
				err = errMasked
			}
		}
		return jsonedit.NewString(strings.Join(parts, ""))
	})
	return restored, err
}

// A textChange returns what replaces a string or a number.
type textChange func(path []string, v *jsonedit.Value) *jsonedit.Value

// rewrite returns a tree with each string and number changed, and each name,
// which is passed as a string without a path.
func rewrite(v *jsonedit.Value, path []string, change textChange) *jsonedit.Value {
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
