package review

import (
	"slices"
	"strings"

	"ccdial/config/items"
	"ccdial/internal/jsonedit"
	"ccdial/internal/shell"
)

// isNamed ignores case, as the file systems of macOS and Windows do.
func isNamed(name string, names ...string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}

// joinFilled joins the parts that are not empty.
func joinFilled(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// causeOf words an error without the name of its file.
func causeOf(err error) string { return items.ReadFailure(err).Words(nil) }

// textOf returns a string as it is, and any other value as JSON.
func textOf(v *jsonedit.Value) string {
	switch {
	case v == nil:
		return ""
	case v.IsContainer():
		return v.Inline()
	}
	return v.Text
}

// commandLine writes the variables, the command and the arguments of a declaration as one line.
func commandLine(declaration *jsonedit.Value) string {
	var words []string
	for _, variable := range declaration.Get("env").Fields() {
		words = append(words, variable.Name+"="+quote(textOf(variable.Value)))
	}
	words = append(words, textOf(declaration.Get("command")))
	for _, argument := range declaration.Get("args").List() {
		words = append(words, quote(textOf(argument)))
	}
	return joinFilled(" ", words...)
}

// quote keeps the ends of a word in sight.
func quote(word string) string {
	if word == "" || strings.ContainsAny(word, " \t\n;|&") {
		return shell.Quote(word)
	}
	return word
}
