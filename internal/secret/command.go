package secret

import (
	"slices"
	"strings"
)

// A command is one that takes a secret by a flag whose name does not say so.
type command struct {
	words string   // as they stand on the line, with one blank between them
	flags []string // a short one may have its value joined to it
	form  form
}

// A form is how a command's flag gives the secret.
type form int

const (
	plain       form = iota // -p SECRET or -pSECRET
	joinedOnly              // -pSECRET; after a blank stands something else
	withUser                // -u USER:SECRET, or -b NAME=SECRET
	store                   // as plain; and each NAME=SECRET, and standard input
	pair                    // NAME SECRET, where the name says so
	next                    // SECRET, right after the command's words
	keyword                 // as plain; and AUTH SECRET or AUTH USER SECRET
	logon                   // USER/SECRET@DATABASE
	lastOperand             // FILE USER SECRET, where -b stands among the short flags
)

// valueFlags are how the stores of secrets take a value.
var valueFlags = []string{"--body", "-b", "--value", "--data", "--secret-data"}

var commands = [...]command{
	{"mysql", []string{"-p"}, joinedOnly}, // mysql -p shop names the database
	{"mysqldump", []string{"-p"}, joinedOnly},
	{"mysqladmin", []string{"-p"}, joinedOnly},
	{"mariadb", []string{"-p"}, joinedOnly},
	{"7z", []string{"-p"}, joinedOnly},
	{"sshpass", []string{"-p"}, plain},
	{"login", []string{"-p"}, plain}, // docker login, az login
	{"mongo", []string{"-p"}, plain},
	{"mongosh", []string{"-p"}, plain},
	{"mongodump", []string{"-p"}, plain},
	{"mongorestore", []string{"-p"}, plain},
	{"redis-cli", []string{"-a", "--pass"}, keyword},
	{"valkey-cli", []string{"-a", "--pass"}, keyword},
	{"sqlplus", nil, logon},
	{"sqlldr", nil, logon},
	{"expdp", nil, logon},
	{"impdp", nil, logon},
	{"rman", nil, logon},
	{"htpasswd", nil, lastOperand},
	{"sqlcmd", []string{"-P"}, plain},
	{"zip", []string{"-P"}, plain},
	{"unzip", []string{"-P"}, plain},
	{"ldapsearch", []string{"-w"}, plain},
	{"keytool", []string{"-storepass", "-keypass"}, plain},
	{"add-generic-password", []string{"-w"}, plain}, // security, on macOS
	{"add-internet-password", []string{"-w"}, plain},
	{"twine", []string{"-p"}, plain},
	{"cypher-shell", []string{"-p"}, plain},
	{"mosquitto_pub", []string{"-P"}, plain},
	{"mosquitto_sub", []string{"-P"}, plain},
	{"mosquitto_passwd", nil, lastOperand},
	{"ssh-keygen", []string{"-N", "-P"}, plain},
	{"openssl enc", []string{"-k", "-pass"}, plain},
	{"vercel", []string{"-t"}, plain},
	{"setx", nil, pair},
	{"setenv", nil, pair},
	{"set -x", nil, pair}, // fish
	{"set -gx", nil, pair},
	{"set -Ux", nil, pair},
	{"config set", nil, pair},    // npm, gcloud
	{"configure set", nil, pair}, // aws
	{"ccdial set", nil, pair},
	{"ConvertTo-SecureString", nil, next},
	{"vault login", nil, next},
	{"cargo login", nil, next},
	{"requirepass", nil, next}, // Redis
	{"--requirepass", nil, next},
	{"IDENTIFIED BY", nil, next}, // SQL
	{"http -a", []string{"-a"}, withUser},
	{"smbclient", []string{"-U"}, withUser},
	{"lftp", []string{"-u"}, withUser},
	{"curl", []string{"-u", "-su", "-sSu", "-ku", "--user", "-U", "--proxy-user", "-b"}, withUser},
	{"openssl", []string{"-pass", "-passin", "-passout"}, withUser}, // -passin pass:SECRET
	{"secret set", valueFlags, store},                               // gh, az keyvault
	{"secret put", valueFlags, store},                               // wrangler
	{"secret create", valueFlags, store},                            // docker
	{"secrets set", valueFlags, store},                              // fly, supabase, doppler
	{"secrets create", valueFlags, store},                           // gcloud
	{"secrets versions add", valueFlags, store},                     // gcloud
	{"create secret", valueFlags, store},                            // kubectl
	{"kv put", valueFlags, store},                                   // vault
	{"put-parameter", valueFlags, store},                            // aws ssm
}

// commandAt returns the command that text begins with, or nil. More follows its first word.
func commandAt(text, first string) *command {
	switch text[len(first)] {
	case '(', ')', ':', '=', ',': // no argument follows, and the table is long
		return nil
	}
	for i := range commands {
		c := &commands[i]
		if c.words[0] != first[0] || len(c.words) < len(first) {
			continue
		}
		if rest, ok := strings.CutPrefix(text, c.words); ok && firstWord(rest) == "" {
			return c
		}
	}
	return nil
}

// endsCommand reports whether the byte at i ends a command, or the JSON string of a rule.
func endsCommand(text string, i int) bool {
	switch text[i] {
	case ';', '|':
		return true
	case '\n':
		return i == 0 || text[i-1] != '\\'
	case '&':
		return strings.HasPrefix(text[i:], "&&")
	case ')':
		return strings.HasPrefix(text[i:], `)",`)
	}
	return false
}

// nextWord takes the word after the current command's own, which end at i.
func (s *scanner) nextWord(i int) match {
	start := s.skipBlanks(i)
	if start == i || strings.HasPrefix(s.text[start:], "-") {
		return match{}
	}
	m := s.quoted(password, start)
	if quoteAt(s.text, start) == bare && isProse(s.text[m.Start:m.End]) {
		return match{}
	}
	return m
}

// argument looks for a secret that the word at text[start:end] gives to the current command.
func (s *scanner) argument(start, end int) match {
	word := s.text[start:end]
	if slices.Contains(s.command.flags, word) {
		return s.flagValue(end)
	}
	if len(word) > 2 && slices.Contains(s.command.flags, word[:2]) {
		return s.flagValue(start + 2)
	}
	switch s.command.form {
	case store:
		return s.stored(word, end)
	case logon:
		return s.logonPassword(start, end)
	case keyword:
		if strings.EqualFold(word, "auth") {
			return s.lastOf(end, 1, 2)
		}
	case lastOperand:
		if word[0] == '-' && strings.Contains(word, "b") {
			return s.lastOf(end, 2, 6) // -nb USER SECRET, or -b -B -C 10 FILE USER SECRET
		}
	}
	return match{}
}

// logonPassword takes the password that follows the user at text[start:end] and a slash.
func (s *scanner) logonPassword(start, end int) match {
	isUser := strings.IndexByte(` ="'`, s.text[start-1]) >= 0 && s.text[start] != '.'
	if !isUser || !strings.HasPrefix(s.text[end:], "/") {
		return match{}
	}
	start = end + len("/")
	logon := s.text[start:valueEnd(s.text, start, start+maxJudged, bare)]
	if at := strings.LastIndexByte(logon, '@'); at >= 0 {
		return s.judged(password, start, start+at)
	}
	return s.quoted(password, start)
}

// lastOf takes the last word of the current command, if from fewest to most words follow i.
// A longer run is a sentence.
func (s *scanner) lastOf(i, fewest, most int) match {
	var last match
	for count := 0; count <= most; count++ {
		i += len(quoteAt(s.text, i))
		start := s.skipBlanks(i)
		q := quoteAt(s.text, start)
		end := valueEnd(s.text, start+len(q), start+maxJudged, q)
		word := s.text[start+len(q) : end]
		isOver := start == i || word == "" || isRedirection(word) || word[0] == '#'
		if isOver && count >= fewest {
			return last
		}
		if isOver {
			break
		}
		last = s.quoted(password, start)
		last.verdict = min(last.verdict, possible) // it is known only by its place
		i = end
	}
	return match{}
}

func isRedirection(word string) bool { return word[0] == '>' || strings.HasPrefix(word, "2>") }

// stored takes what follows a word, which ends at end, on the line of a store of secrets.
func (s *scanner) stored(word string, end int) match {
	rest := s.text[end:]
	if word[0] != '-' && strings.HasPrefix(rest, "=") {
		return s.quoted(password, end+1)
	}
	if input, ok := strings.CutPrefix(strings.TrimLeft(head(rest), " "), "<<<"); ok {
		return s.quoted(password, s.skipBlanks(end+len(head(rest))-len(input)))
	}
	return match{}
}

// flagValue takes the secret after a flag of the current command, which ends at start.
func (s *scanner) flagValue(start int) match {
	rest := s.text[start:]
	isSeparate := strings.HasPrefix(rest, " ")
	itemEnd := string(quoteAt(s.text, start)) + ","
	switch {
	case itemEnd != "," && strings.HasPrefix(rest, itemEnd): // in a list of arguments
		start = s.skipLineBreak(s.skipBlanks(start + len(itemEnd)))
		if s.command.form == joinedOnly || quoteAt(s.text, start) == bare {
			return match{}
		}
	case isSeparate && (s.command.form == joinedOnly || strings.HasPrefix(rest, " -")):
		return match{}
	case isSeparate, strings.HasPrefix(rest, "="):
		start++
	}
	q := quoteAt(s.text, start)
	start += len(q)
	if s.command.form == withUser {
		both := s.text[start:valueEnd(s.text, start, start+maxJudged, q)]
		user := before(both, ":=%,")
		if both == user+":" { // the key stands as the user
			return s.judged(vague, start, start+len(user))
		}
		if user == both || user == "env" || user == "file" {
			return match{}
		}
		start += len(user) + 1
	}
	return s.value(password, start, q)
}

// echoed takes the word at start, if echo or printf hands it to a program that reads a secret, or
// is all that a credential helper does.
func (s *scanner) echoed(start int) match {
	inHelper := s.inHelper || followsHelper(s.text[max(0, start-maxJudged/4):start])
	for _, option := range [...]string{"-n ", "%s ", "'%s' ", `"%s" `, `\"%s\" `} {
		if strings.HasPrefix(s.text[start:], option) {
			start += len(option)
		}
	}
	q := quoteAt(s.text, start)
	start += len(q)
	end := valueEnd(s.text, start, start+maxJudged, q)
	reader, ok := strings.CutPrefix(strings.TrimLeft(head(s.text[end:]), ` \"'`), "|")
	switch {
	case ok && readsSecret(before(reader, "\n;|&")):
		return s.judged(password, start, end)
	case inHelper && !strings.ContainsAny(s.text[start:end], " {"): // a sentence or JSON is no key
		return s.judged(token, start, end)
	}
	return match{}
}

// isHelper reports whether name is that of a command that prints a credential, such as apiKeyHelper.
func isHelper(name string) bool {
	subject, ok := strings.CutSuffix(name, "Helper")
	return ok && classify(subject) >= token
}

// followsHelper reports whether text ends inside the value of such a name in JSON source.
func followsHelper(text string) bool {
	end := strings.LastIndex(text, "Helper")
	if end < 0 {
		return false
	}
	end += len("Helper")
	start := end
	for start > 0 && inWord(text[start-1]) {
		start--
	}
	isName := quoteAt(text, end) != bare
	return isName && isHelper(text[start:end]) && !strings.ContainsAny(text[end:], ",}")
}

// readsSecret reports whether a command line takes a secret on its standard input.
func readsSecret(line string) bool {
	signs := [...]string{"sudo -S", "--password-stdin", "--with-token", "chpasswd", "vercel env add"}
	for _, sign := range signs {
		if strings.Contains(line, sign) {
			return true
		}
	}
	return slices.ContainsFunc(commands[:], func(c command) bool {
		return c.form == store && strings.Contains(line, c.words)
	})
}
