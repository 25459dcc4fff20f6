package secret

import (
	"slices"
	"strings"

	"ccdial/internal/ascii"
)

// addressEnders are the bytes that end an address in a rule, a command or JSON source.
const addressEnders = " \t\r\n\"'\\`"

// before returns text up to the first of the bytes in enders.
func before(text, enders string) string {
	if end := strings.IndexAny(text, enders); end >= 0 {
		return text[:end]
	}
	return text
}

// userInfo looks for a password in the address whose authority begins at start.
func (s *scanner) userInfo(scheme string, start int) match {
	at := userInfoEnd(scheme, s.text[start:])
	if at < 0 {
		return match{}
	}
	info := s.text[start : start+at]
	host := s.text[start+at+1:]
	colon := strings.IndexByte(info, ':')
	switch {
	case strings.HasPrefix(host, "sha256:"): // docker://node:20@sha256:…
		return match{}
	case colon < 0 || info[colon:] == ":x-oauth-basic":
		return s.judged(vague, start, start+at)
	}
	m := s.password(start+colon+1, start+at)
	if v, _ := judgeShape(info); v != harmless && m.verdict != harmless {
		m.Start = start // the user's name is a token too
	}
	return m
}

// userInfoEnd returns the offset of the @ that ends the user and password of an address, or -1.
// People paste passwords without escaping them, so one may hold an @ or a slash.
func userInfoEnd(scheme, address string) int {
	authority := before(address, "/"+addressEnders)
	at := strings.LastIndexByte(authority, '@')
	user, afterColon, hasColon := strings.Cut(authority, ":")
	rest := before(head(address[len(authority):]), addressEnders)
	later := strings.LastIndexByte(rest, '@')
	isDrive := len(user) == 1 && afterColon == ""
	if !hasColon || later < 0 || isDrive || strings.HasPrefix(user, "[") {
		return at // file://C:/a@b and http://[::1]/a@b have no password
	}
	if at >= 0 {
		// In u:p@example.com/repo@v1 the host has come already, and in u:p@ss/word@example.com not.
		if isServer(authority[at+1:]) || (isWeb(scheme) && !isServer(rest[later+1:])) {
			return at
		}
	} else if isPort(afterColon) && (isWeb(scheme) || strings.Contains(user, ".")) {
		return at // http://localhost:3000/@me
	}
	return len(authority) + later
}

func isWeb(scheme string) bool {
	return strings.Contains(scheme, "http") || scheme == "ws" || scheme == "wss" || scheme == "ssh"
}

// isPort reports whether text is a port's number, or a wildcard for one.
func isPort(text string) bool {
	return text == "*" || (2 <= len(text) && len(text) <= 5 && strings.Trim(text, digits) == "")
}

// cutHost returns the name that text begins with, and whether a port follows it.
func cutHost(text string) (host string, hasPort bool) {
	host = firstWord(text)
	afterColon, hasColon := strings.CutPrefix(text[len(host):], ":")
	return host, hasColon && isPort(strings.TrimRight(firstWord(afterColon), "."))
}

// isServer reports whether text begins with what can only be a host, and no version or branch.
func isServer(text string) bool {
	host, hasPort := cutHost(text)
	isDomain := strings.Contains(host, ".") && ascii.IsLetter(host[len(host)-1])
	return hasPort || isDomain || host == "localhost"
}

// bareUserInfo looks for the password of user:password@host, with no scheme, whose colon is at i.
// Much else is spelt so (npm:left-pad@1, user:ann@example.com), so it takes a further sign.
func (s *scanner) bareUserInfo(i int) match {
	start := i + 1
	rest := before(head(s.text[start:]), addressEnders)
	at := strings.LastIndexByte(rest, '@')
	if at <= 0 {
		return match{}
	}
	value := rest[:at]
	host, hasPort := cutHost(rest[at+1:])
	isEndpoint := hasPort || strings.Contains(host, "proxy") || strings.HasPrefix(rest[at:], "@tcp(")
	isStrong := len(value) >= 8 && variety(value) >= 3 && !strings.ContainsAny(value, "/,@")
	isRandom := len(value) >= 8 && looksRandom(value)
	if host == "" || host == "sha256" || strings.Contains(value, "://") {
		return match{}
	}
	if !isEndpoint && !(ascii.IsLetter(host[0]) && (isStrong || isRandom)) {
		return match{}
	}
	m := s.password(start, start+at)
	if !isEndpoint {
		m.verdict = min(m.verdict, possible)
	}
	return m
}

// password judges text[start:end], which an @ and a host follow.
func (s *scanner) password(start, end int) match {
	m := s.judged(password, start, end)
	host := s.text[end+1:]
	isLocal := strings.HasPrefix(host, "localhost") || strings.HasPrefix(host, "127.0.0.1")
	if isLocal && !looksRandom(s.text[start:end]) {
		m.verdict = min(m.verdict, possible)
	}
	if !isLocal && m.verdict == possible && isWeakPassword(s.text[start:end], host) {
		m.verdict = certain
	}
	return m
}

// isWeakPassword reports whether a value that is too plain to be known by its looks opens a real
// server, as in app:hunter2pw@db.corp.net.
func isWeakPassword(value, host string) bool {
	host, _ = cutHost(host)
	isReal := strings.Contains(host, ".") && ascii.IsLetter(host[len(host)-1]) && !isSample(host)
	isOwnMachine := slices.ContainsFunc([]string{".docker.internal", ".local", ".localhost", ".test"},
		func(ending string) bool { return strings.HasSuffix(host, ending) })
	isChosen := len(value) >= 8 && variety(value) >= 2 && ascii.IsName(value, "") && !isSample(value)
	return isReal && !isOwnMachine && isChosen && strings.ContainsAny(value, digits)
}

// A webhook is a family of addresses that let whoever knows them post. All after path is the secret.
type webhook struct{ domain, path string }

var webhooks = [...]webhook{
	{"hooks.slack.com", "/services/"},
	{"hooks.slack.com", "/workflows/"},
	{"hooks.slack.com", "/triggers/"},
	{"discord.com", "/api/webhooks/"},
	{"discordapp.com", "/api/webhooks/"},
	{"api.telegram.org", "/bot"},
	{"api.telegram.org", "/file/bot"},
	{"hooks.zapier.com", "/hooks/catch/"},
	{"webhook.office.com", "/webhookb2/"},
	{"api.vercel.com", "/v1/integrations/deploy/"},
	{"hc-ping.com", "/"},
	{"ntfy.sh", "/"},
	{"sctapi.ftqq.com", "/"},
	{"api.day.app", "/"},
}

// webhook takes the secret part of an address whose host ends at start.
func (s *scanner) webhook(host string, start int) match {
	for _, w := range webhooks {
		subdomain, matches := strings.CutSuffix(host, w.domain)
		inDomain := matches && (subdomain == "" || strings.HasSuffix(subdomain, "."))
		if inDomain && strings.HasPrefix(s.text[start:], w.path) {
			m := s.value(token, start+len(w.path), bare)
			m.Kind = "a webhook address"
			return m
		}
	}
	return match{}
}

// An address is the host and path of the URL that a scanner is in.
type address struct {
	pathStart, end int
	// isEndpoint holds for a webhook or an MCP server, which often take their key in the path.
	isEndpoint bool
}

// addressAt measures the address whose authority begins at start.
func addressAt(text string, start int) address {
	whole := before(text[start:], "?#),;|"+addressEnders)
	authority := before(whole, "/")
	host := authority[strings.LastIndexByte(authority, '@')+1:]
	path := strings.TrimSuffix(whole[len(authority):], "/")
	return address{
		pathStart: start + len(authority),
		end:       start + len(whole),
		isEndpoint: strings.Contains(host, "mcp") || strings.Contains(host, "hook") ||
			strings.HasSuffix(host, ".quiknode.pro") || strings.HasSuffix(host, ".pipedream.net") ||
			strings.HasSuffix(path, "/mcp") || strings.HasSuffix(path, "/sse"),
	}
}

// pathToken takes the segment of a path that begins at start, if it is random and stands where
// services put a key. Elsewhere a random segment is more often a commit or a document.
func (s *scanner) pathToken(start int) match {
	const minLength = 16
	segment := before(s.text[start:s.address.end], "/")
	segment = strings.TrimRight(segment, ".:*")
	if len(segment) < minLength || strings.Contains(segment, ".") || !looksRandom(segment) {
		return match{}
	}
	parents := s.text[max(s.address.pathStart, start-maxJudged):start]
	if !s.address.isEndpoint && !announcesKey(parents) {
		return match{}
	}
	m := s.judged(token, start, start+len(segment))
	m.verdict = min(m.verdict, possible) // it may be an ID
	return m
}

// announcesKey reports whether a key may follow a path such as /hooks/, /with/key/ or /v3/.
func announcesKey(path string) bool {
	inHooks := strings.Contains(path, "hook/") || strings.Contains(path, "hooks/")
	path = strings.TrimSuffix(path, "/")
	last := path[strings.LastIndexByte(path, '/')+1:]
	isVersion := len(last) == 2 && last[0] == 'v' && ascii.IsDigit(last[1])
	isEndpoint := last == "mcp" || last == "ping" || last == "push"
	return isVersion || isEndpoint || inHooks || classify(last) > vague || last == "key"
}
