// Package report builds each result that ccdial shows, once, for the commands and the screen.
//
// A result is a struct. Its exported fields are its JSON, which scripts depend on, so fields are
// only ever added. Its Lines method words the same facts for people.
//
// A result holds plain text: whoever prints it masks secrets by their shape, sanitises, aligns
// and wraps. Only a value whose name alone gives it away is masked here, by [Secrets].
package report

import "ccdial/internal/rich"

// A Result is the answer to one question.
type Result interface {
	Lines() []rich.Line
}

// A Warner is a [Result] with cautions. A command that is not printing JSON gives them on
// standard error, so that standard output can still be piped.
type Warner interface {
	Cautions() []string
}

// List returns items as JSON should show them: an empty list, never null.
func List[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// errorText returns the message of err, or "" for no error.
func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
