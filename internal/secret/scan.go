package secret

import "strings"

// A scanner walks a text word by word, and stops at each secret.
type scanner struct {
	text    string
	at      int
	least   verdict // weaker matches are passed over
	program string  // the latest program named that takes a password by a short flag
}

type match struct {
	Span
	verdict verdict
}

func (s *scanner) next() (match, bool) {
	for s.at < len(s.text) {
		start := s.at
		if !inWord(s.text[start]) {
			if c := s.text[start]; c == ';' || c == '|' || c == '\n' {
				s.program = ""
			}
			s.at++
			continue
		}
		for s.at < len(s.text) && inWord(s.text[s.at]) {
			s.at++
		}
		m := s.token(start, s.at)
		if m.verdict < s.least {
			m = s.introduced(start, s.at)
		}
		if m.verdict >= s.least {
			s.at = max(s.at, m.End)
			return m, true
		}
	}
	return match{}, false
}

// token looks for a token in the word at text[start:end].
func (s *scanner) token(start, end int) match {
	for end > start && s.text[end-1] == '.' {
		end--
	}
	if s.isEscape(start) {
		start++
	}
	for i := start; i+shortestToken <= end; i++ {
		if i > start && (isLetter(s.text[i-1]) || isDigit(s.text[i-1])) {
			continue
		}
		if v, kind := judgeShape(s.text[i:end]); v != harmless {
			if isCalledPublic(s.text[max(0, i-40):i]) {
				v = possible
			}
			return match{Span: Span{Start: i, End: end, Kind: kind}, verdict: v}
		}
	}
	if start < end && isNoise(s.text[start:end]) {
		return match{Span: Span{Start: start, End: end, Kind: "a token"}, verdict: possible}
	}
	return match{}
}

// isCalledPublic reports whether before ends in the name of a key that is made to be handed out.
func isCalledPublic(before string) bool {
	name := before[strings.LastIndexAny(before, ",\n")+1:]
	return strings.Contains(name, "PUBLIC_") || strings.Contains(name, "ANON_KEY") || strings.Contains(name, "PUBLISHABLE")
}

// isEscape reports whether the byte at i is the letter of \n, \r or \t.
func (s *scanner) isEscape(i int) bool {
	return i > 0 && s.text[i-1] == '\\' && strings.IndexByte("nrt", s.text[i]) >= 0
}

// introduced looks for a secret that the word at text[start:end] announces.
func (s *scanner) introduced(start, end int) match {
	word, rest := s.text[start:end], s.text[end:]
	switch {
	case rest == "" && s.program == "":
		return match{}
	case strings.HasPrefix(rest, "://"):
		return s.userInfo(end + len("://"))
	case strings.HasSuffix(word, "-----BEGIN"):
		return s.privateKey(end)
	case strings.HasPrefix(rest, "/"):
		return s.webhook(word, end)
	case word == "echo" && strings.HasPrefix(rest, " "):
		return s.piped(end + 1)
	case passwordFlag(word) != "":
		s.program = word
		return match{}
	case s.program != "" && strings.HasPrefix(word, passwordFlag(s.program)):
		return s.shortFlag(start + len("-p"))
	case s.program == "curl" && word == "--user":
		return s.shortFlag(end)
	}
	return s.assignment(start, end)
}

// userInfo looks for a password in the address whose authority begins at start.
func (s *scanner) userInfo(start int) match {
	authority := s.text[start:]
	if end := strings.IndexAny(authority, "/ \t\r\n\"'\\"); end >= 0 {
		authority = authority[:end]
	}
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return match{}
	}
	colon := strings.IndexByte(authority[:at], ':')
	if colon < 0 || authority[colon:at] == ":x-oauth-basic" {
		return s.judged(vague, start, start+at)
	}
	m := s.judged(password, start+colon+1, start+at)
	host := authority[at+1:]
	isLocal := strings.HasPrefix(host, "localhost") || strings.HasPrefix(host, "127.0.0.1")
	if isLocal && !looksRandom(authority[colon:at]) {
		m.verdict = min(m.verdict, possible)
	}
	if v, _ := judgeShape(authority); v != harmless && m.verdict != harmless {
		m.Start = start
	}
	return m
}

// privateKey takes the body of the PEM block whose label begins at start. A
// block without an end runs as far as its alphabet does.
func (s *scanner) privateKey(start int) match {
	label, _, ok := strings.Cut(head(s.text[start:]), "-----")
	if !ok || !strings.Contains(label, "PRIVATE KEY") {
		return match{}
	}
	start += len(label) + len("-----")
	end := start
	for end < len(s.text) && !strings.HasPrefix(s.text[end:], "-----") && !strings.HasPrefix(s.text[end:], `\"`) &&
		(inWord(s.text[end]) || strings.IndexByte("+/=\\:, \t\r\n", s.text[end]) >= 0) {
		end++
	}
	m := match{Span: Span{Start: start, End: end, Kind: "a private key"}}
	if end-start >= 16 {
		m.verdict = possible
		if looksRandom(s.text[start:end]) {
			m.verdict = certain
		}
	}
	return m
}

// webhook takes the secret part of an address whose host ends at start.
func (s *scanner) webhook(host string, start int) match {
	path := webhookPath(host)
	if path == "" || !strings.HasPrefix(s.text[start:], path) {
		return match{}
	}
	m := s.value(token, start+len(path), bare)
	m.Kind = "a webhook address"
	return m
}

// shortFlag takes the password after a flag such as mysql's -p, which ends at start.
func (s *scanner) shortFlag(start int) match {
	if strings.HasPrefix(s.text[start:], " ") {
		if strings.HasPrefix(s.program, "mysql") || s.program == "mariadb" {
			return match{} // the password is asked for; the next word is the database
		}
		start++
	}
	q := quoteAt(s.text, start)
	start += len(q)
	if s.program == "curl" {
		colon := strings.IndexByte(s.text[start:valueEnd(s.text, start, start+window, q)], ':')
		if colon < 0 {
			return match{}
		}
		start += colon + 1
	}
	return s.value(password, start, q)
}

// piped takes the word at start, if echo hands it to a program that reads a password.
func (s *scanner) piped(start int) match {
	q := quoteAt(s.text, start)
	start += len(q)
	end := valueEnd(s.text, start, start+window, q)
	reader, ok := strings.CutPrefix(strings.TrimLeft(head(s.text[end:]), ` \"'`), "|")
	reader, _, _ = strings.Cut(reader, "\n")
	if !ok || !strings.HasPrefix(strings.TrimLeft(reader, " "), "sudo -S") && !strings.Contains(reader, "--password-stdin") {
		return match{}
	}
	return s.judged(password, start, end)
}

// judged returns text[start:end] as a match, if it can be the value of a name of class c.
func (s *scanner) judged(c class, start, end int) match {
	m := match{Span: Span{Start: start, End: end, Kind: "a token"}, verdict: judgeValue(c, s.text[start:end])}
	if c == password {
		m.Kind = "a password"
	}
	if end-start >= shortestToken && m.verdict != harmless {
		if v, kind := judgeShape(s.text[start:end]); v != harmless {
			m.verdict, m.Kind = v, kind
		}
	}
	return m
}
