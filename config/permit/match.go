package permit

// Squeeze turns each run of blanks into one space, as rules see a command.
func Squeeze(command string) string { return squeeze(command) }

// MatchCommand reports whether the specifier of a Bash rule matches one
// squeezed form of a command.
func MatchCommand(specifier, form string) bool {
	rule := compileCommand(&Entry{Rule: Rule{Specifier: specifier}})
	if rule.kind == exactCommand {
		return form == squeeze(rule.head)
	}
	return rule.matches(form)
}
