package secret

import (
	"strings"

	"ccdial/internal/ascii"
)

// A scanner walks a text word by word, and stops at each secret.
type scanner struct {
	text     string
	at       int
	weakest  verdict  // weaker matches are passed over
	command  *command // the one whose arguments are being read, if it takes a secret
	inHelper bool     // the whole text is the command of a credential helper
	address  address  // the latest one

	headersEnd int // of the latest "headers": {…} in JSON source
}

type match struct {
	Span
	verdict verdict
}

func (s *scanner) next() (match, bool) {
	for s.at < len(s.text) {
		start := s.at
		if !inWord(s.text[start]) {
			if s.command != nil && endsCommand(s.text, start) {
				s.command = nil
			}
			s.at++
			continue
		}
		for s.at < len(s.text) && inWord(s.text[s.at]) {
			s.at++
		}
		m := s.token(start, s.at)
		if m.verdict < s.weakest {
			m = s.introduced(start, s.at)
		}
		if m.verdict >= s.weakest {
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
	for i := start; i+minTokenLength <= end; i++ {
		if i > start && ascii.IsAlphanumeric(s.text[i-1]) {
			continue
		}
		if v, kind := judgeShape(s.text[i:end]); v != harmless {
			if isCalledPublic(s.text[max(0, i-40):i]) {
				v = possible
			}
			return match{Span: Span{Start: i, End: end, Kind: kind}, verdict: v}
		}
	}
	if start < end && isUnmarkedToken(s.text[start:end]) {
		return match{Span: Span{Start: start, End: end, Kind: "a token"}, verdict: possible}
	}
	return match{}
}

// isCalledPublic reports whether before ends in the name of a key that is made to be handed out.
func isCalledPublic(before string) bool {
	name := before[strings.LastIndexAny(before, ",\n")+1:]
	return strings.Contains(name, "PUBLIC_") ||
		strings.Contains(name, "ANON_KEY") ||
		strings.Contains(name, "PUBLISHABLE")
}

// isEscape reports whether the byte at i is the letter of \n, \r or \t.
func (s *scanner) isEscape(i int) bool {
	return i > 0 && s.text[i-1] == '\\' && strings.IndexByte("nrt", s.text[i]) >= 0
}

// introduced looks for a secret that the word at text[start:end] announces, or that its place does.
func (s *scanner) introduced(start, end int) match {
	inPath := s.address.pathStart < start && start < s.address.end
	if inPath && s.text[start-1] == '/' {
		if m := s.pathToken(start); m.verdict >= s.weakest {
			return m
		}
	}
	if s.command != nil {
		if m := s.argument(start, end); m.verdict != harmless {
			return m
		}
	}

	word := s.text[start:end]
	rest := s.text[end:]
	switch {
	case rest == "":
		return match{}
	case strings.HasPrefix(rest, "://"):
		authority := end + len("://")
		if authority >= s.address.end {
			s.address = addressAt(s.text, authority)
		}
		return s.userInfo(word, authority)
	case strings.HasSuffix(word, "-----BEGIN"):
		return s.privateKey(end)
	case word == "headers" && start >= s.headersEnd:
		s.headersEnd = end + objectLength(rest)
	case rest[0] == '/':
		return s.webhook(word, end)
	case rest[0] == ' ' && (word == "echo" || word == "printf"):
		return s.echoed(end + 1)
	case rest[0] == ':' && start >= s.address.end:
		if m := s.bareUserInfo(end); m.verdict != harmless {
			return m
		}
	}
	if command := commandAt(s.text[start:], word); command != nil && !inPath {
		s.command = command
		if command.form == next {
			return s.nextWord(start + len(command.words))
		}
		return match{}
	}
	return s.assignment(start, end)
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
	for continuesKey(s.text[end:]) {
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

// continuesKey reports whether text goes on with the body of a PEM block, plain or in a JSON string.
func continuesKey(text string) bool {
	if text == "" || strings.HasPrefix(text, "-----") || strings.HasPrefix(text, `\"`) {
		return false
	}
	return inWord(text[0]) || strings.IndexByte("+/=\\:, \t\r\n", text[0]) >= 0
}

// judged returns text[start:end] as a match, if it can be the value of a name of class c.
func (s *scanner) judged(c class, start, end int) match {
	m := match{Span: Span{Start: start, End: end, Kind: "a token"}, verdict: judgeValue(c, s.text[start:end])}
	if c == password {
		m.Kind = "a password"
	}
	if end-start >= minTokenLength && m.verdict != harmless {
		if v, kind := judgeShape(s.text[start:end]); v != harmless {
			m.verdict = v
			m.Kind = kind
		}
	}
	return m
}
