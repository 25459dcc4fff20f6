package shell

// IsBuiltIn reports whether a shell runs a command of this name itself, with no program on the PATH.
func IsBuiltIn(name string) bool {
	switch name {
	case ":", ".", "[", "[[", "{", "alias", "break", "builtin", "cd", "command", "continue",
		"declare", "echo", "eval", "exec", "exit", "export", "false", "kill", "let", "local",
		"printf", "pwd", "read", "readonly", "return", "set", "shift", "source", "test", "time",
		"trap", "true", "type", "ulimit", "umask", "unset", "wait":
		return true
	}
	return false
}

// IsKeyword reports whether a word opens, divides or closes a loop or a condition.
func IsKeyword(word string) bool {
	switch word {
	case "for", "while", "until", "do", "done", "if", "then", "elif", "else", "fi", "esac":
		return true
	}
	return false
}
