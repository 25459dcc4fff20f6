package schema

import (
	"math"
	"strconv"
	"strings"

	"ccdial/internal/ascii"
	"ccdial/internal/jsonedit"
)

// The other spellings that Claude Code accepts. Each function returns its argument when it has
// nothing to rewrite.

func manualIsDefault(v *jsonedit.Value) *jsonedit.Value {
	if v.Str() == "manual" {
		return jsonedit.NewString("default")
	}
	return v
}

func trueIsDisable(v *jsonedit.Value) *jsonedit.Value {
	if v.True() {
		return jsonedit.NewString("disable")
	}
	return v
}

func nameAsList(v *jsonedit.Value) *jsonedit.Value {
	if ascii.IsName(v.Str(), "_-") {
		return jsonedit.NewArray(v)
	}
	return v
}

func expandAttribution(v *jsonedit.Value) *jsonedit.Value {
	switch {
	case v.True():
		return jsonedit.NewObject()
	case v.False():
		none := jsonedit.NewString("")
		return jsonedit.NewObject().With(none, "commit").With(none, "pr").With(v, "sessionUrl")
	}
	return v
}

func asJavaScriptText(v *jsonedit.Value) *jsonedit.Value {
	if v.Kind == jsonedit.String {
		return v
	}
	return jsonedit.NewString(javaScriptText(v))
}

// javaScriptText is JavaScript's String(v).
func javaScriptText(v *jsonedit.Value) string {
	switch v.Kind {
	case jsonedit.Object:
		return "[object Object]"
	case jsonedit.Array:
		texts := make([]string, len(v.Items))
		for i, item := range v.Items {
			if item.Kind != jsonedit.Null {
				texts[i] = javaScriptText(item)
			}
		}
		return strings.Join(texts, ",")
	case jsonedit.Number:
		n := v.Float()
		if size := math.Abs(n); size >= 1e21 || (size > 0 && size < 1e-6) {
			return strings.Replace(strconv.FormatFloat(n, 'e', -1, 64), "e-0", "e-", 1)
		} else if size == 0 {
			return "0"
		}
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return v.Text
}
