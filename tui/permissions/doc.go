// Package permissions is the pages that try and trim permission rules: the playground for one
// call, rules replayed on past calls, presets, and tidying.
package permissions
