// Package testscript holds the tests of ccdial as a whole: the scenarios in
// testdata/script, which drive the real binary, and the checks on the layout of
// the source and on what the binary costs to start. docs/dev/testing.md describes
// the language of the scenarios.
package testscript
