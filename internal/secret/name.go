package secret

import (
	"slices"
	"strings"

	"ccdial/internal/ascii"
)

// A class is what a name says about its value.
type class int

const (
	ordinary class = iota
	vague          // "key", "auth": a secret only if the value looks like one
	endpoint       // "webhook": a secret if it is an address, since whoever knows it can post
	private        // holds secrets among other things, like a list of headers
	token
	password
)

// Named reports whether the variable, header, field or flag called name holds
// a secret. Names that only speak of one, such as MAX_THINKING_TOKENS,
// apiKeyHelper or --token-file, do not. Of a dotted path, the last part counts.
func Named(name string) bool {
	return classify(name) > vague
}

// classify reads a name word by word. A word such as "token" marks it, unless
// an earlier word makes it a switch or a later one makes it a fact about the
// secret.
func classify(name string) class {
	if len(name) < 2 || len(name) > 128 {
		return ordinary
	}
	found := ordinary
	var buffer [128]byte
	var previous []byte
	for start := 0; start < len(name); {
		if !ascii.IsLetter(name[start]) {
			if name[start] == '.' {
				found = min(found, vague)
			}
			start++
			continue
		}
		end := wordEnd(name, start)
		for i := start; i < end; i++ {
			buffer[i] = name[i] | 0x20
		}
		word := buffer[start:end]
		switch c := classifyWord(string(word), string(previous), ascii.IsUpper(name[end-1])); {
		case c != ordinary:
			found = max(found, c)
		case negates(string(word)) && found == ordinary && previous == nil, isPublic(string(word)):
			return ordinary
		case found == endpoint && string(word) == "url":
		case describes(string(word)):
			found = ordinary
		}
		previous = word
		start = end
	}
	return found
}

// wordEnd finds the end of the word at start in snake_case, camelCase or
// HTTPHeaderCase.
func wordEnd(name string, start int) int {
	end := start + 1
	for end < len(name) && ascii.IsLetter(name[end]) {
		beginsWord := ascii.IsLower(name[end-1]) || (end+1 < len(name) && ascii.IsLower(name[end+1]))
		if ascii.IsUpper(name[end]) && beginsWord {
			break
		}
		end++
	}
	return end
}

func classifyWord(word, previous string, capitals bool) class {
	if negates(previous) {
		return ordinary
	}
	switch word {
	case "pass", "pwd", "pw":
		if previous == "" {
			return vague
		}
		return password
	case "key", "auth", "pat":
		switch {
		case isIndex(previous):
			return ordinary
		case previous == "" && !capitals:
			return vague
		}
		return token
	case "keys", "tokens":
		if previous == "api" || previous == "access" || previous == "auth" {
			return token
		}
		return ordinary
	case "headers":
		if capitals {
			return private
		}
		return ordinary
	case "sig", "signature", "session", "code":
		if (previous == "" && !capitals) || previous == "amz" {
			return vague
		}
		return ordinary
	case "webhook":
		return endpoint
	case "cookie", "cookies", "dsn", "secrets", "salt", "mnemonic", "otp":
		return private
	case "authorization", "bearer", "jwt", "credential", "credentials", "creds":
		return token
	}
	ends := func(suffix string) bool { return strings.HasSuffix(word, suffix) }
	switch {
	case ends("password"), ends("passwd"), ends("passphrase"), ends("passcode"), ends("sshpass"):
		return password
	case ends("pass") && isAccount(strings.TrimSuffix(word, "pass")):
		return password
	case ends("token"), ends("secret"):
		return token
	case ends("key") && slices.ContainsFunc([]string{"api", "access", "secret", "private", "auth", "license"},
		func(prefix string) bool { return strings.Contains(word, prefix) }):
		return token
	}
	return ordinary
}

// isAccount tells DBPASS from BYPASS.
func isAccount(word string) bool {
	switch word {
	case "db", "pg", "sql", "mysql", "mongo", "redis", "smtp", "mail", "ftp", "admin", "root", "user", "key", "store":
		return true
	}
	return false
}

// negates reports whether word turns a name into a switch or a limit.
func negates(word string) bool {
	switch word {
	case "max", "min", "no", "use", "skip", "disable", "enable", "require", "has", "is", "show", "hide":
		return true
	}
	return false
}

func isPublic(word string) bool {
	return word == "public" || word == "publishable" || word == "anon"
}

// isIndex reports whether word makes a following "key" the look-up kind.
func isIndex(word string) bool {
	switch word {
	case "sort", "primary", "foreign", "partition", "cache", "project",
		"hot", "meta", "host", "issue", "idempotency":
		return true
	}
	return false
}

// describes reports whether word, after "token" or the like, names a fact
// about the secret and not the secret.
func describes(word string) bool {
	switch word {
	case "path", "paths", "file", "files", "dir", "directory", // where it is
		"url", "uri", "endpoint", "host", "domain", "port", "sock", "region",
		"helper", "command", "cmd", "export", "refresh", "process", // how it is got
		"provider", "source", "store", "stdin", "env", "var",
		"id", "ids", "name", "names", "arn", "user", "username", // whose it is
		"type", "mode", "method", "scope", "scopes", "prefix", "format", "version", "algorithm", // its kind
		"ttl", "ms", "timeout", "expiry", "expires", // how long it lasts
		"limit", "count", "budget", "length", "size", "usage", "threshold", // a model's tokens
		"status", "enabled", "disabled", "required", "reminder", "bindings":
		return true
	}
	return false
}

const digits = "0123456789"

// inWord reports whether c can be part of a name or of a token.
func inWord(c byte) bool {
	return ascii.IsAlphanumeric(c) || c == '_' || c == '-' || c == '.'
}

// firstWord returns the name or token that text begins with.
func firstWord(text string) string {
	end := 0
	for end < len(text) && inWord(text[end]) {
		end++
	}
	return text[:end]
}
