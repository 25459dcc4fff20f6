package gate

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"ccdial/internal/human"
	"ccdial/internal/paths"
	"ccdial/permit"
)

// An addressPart is the URL of a WebFetch.
type addressPart struct {
	tool    string
	written string
	scheme  string
	host    string // in lower case
	port    string // with its colon
	rest    string // the path as the server will read it, and the query
	unclear bool   // it may not lead where it seems to
}

func newAddressPart(tool, written string) addressPart {
	p := addressPart{tool: tool, written: written}
	address := strings.ReplaceAll(strings.TrimSpace(written), `\`, "/")
	u, err := url.Parse(address)
	if err != nil {
		// Browsers forgive more than Go does, such as a stray % in the path.
		p.unclear = true
		u, err = url.Parse(strings.ReplaceAll(address, "%", "%25"))
	}
	if err != nil || u.Host == "" {
		p.unclear = true
		return p
	}
	if u.User != nil || slices.Contains(paths.Names(u.Path), "..") || strings.Contains(written, `\`) {
		p.unclear = true
	}
	p.scheme = u.Scheme
	p.host = strings.TrimRight(strings.ToLower(u.Hostname()), ".")
	if u.Port() != "" {
		p.port = ":" + u.Port()
	}
	p.rest = path.Clean("/" + u.Path)
	if strings.HasSuffix(u.Path, "/") && p.rest != "/" {
		p.rest += "/"
	}
	if u.RawQuery != "" {
		p.rest += "?" + u.RawQuery
	}
	return p
}

func (p addressPart) reachesCcdial() bool { return false }

func (p addressPart) refusedBy(r *Rule) bool {
	if !r.namesTool(p.tool) {
		return false
	}
	for _, text := range [...]string{p.written, p.scheme + "://" + p.host + p.rest, p.host + p.rest, p.host} {
		if r.matchesText(text) {
			return true
		}
	}
	return r.Kind == Glob && p.matchesGlob(r.Pattern)
}

func (p addressPart) coveredBy(r *Rule) (covered bool, nearMiss string) {
	switch r.Kind {
	case Glob:
		covered = p.matchesGlob(r.Pattern)
	case Regex:
		covered = p.allowedByRegex(&r.regex)
		if !covered && r.matchesText(p.written) {
			nearMiss = human.Brief(p.written) + ": a regex that allows must match the whole host"
		}
	default:
		covered = r.matchesText(p.written)
	}
	if covered && p.unclear {
		return false, "an address that may lead elsewhere"
	}
	return covered, nearMiss
}

// matchesGlob keeps a star in the host from reaching into the path. A pattern
// without a scheme, a port or a path takes any.
func (p addressPart) matchesGlob(pattern string) bool {
	pattern = strings.TrimPrefix(pattern, "domain:")
	if scheme, rest, ok := strings.Cut(pattern, "://"); ok {
		if !permit.MatchWildcard(strings.ToLower(scheme), p.scheme) {
			return false
		}
		pattern = rest
	}
	hostPattern, pathPattern, hasPath := strings.Cut(pattern, "/")
	host := p.host
	if strings.Contains(hostPattern, ":") {
		host += p.port
	}
	if !permit.MatchWildcard(strings.ToLower(hostPattern), host) {
		return false
	}
	return !hasPath || permit.MatchWildcard("/"+pathPattern, p.rest)
}

// allowedByRegex reports whether a regex matches the address for the sake of its host.
func (p addressPart) allowedByRegex(regex *lazyRegex) bool {
	matches := func(host, rest string) bool {
		for _, origin := range [...]string{p.scheme + "://" + host + p.port, host + p.port} {
			if regex.matchesStart(origin+rest, len(origin)) {
				return true
			}
			if rest == "/" && regex.matchesStart(origin, len(origin)) {
				return true
			}
		}
		return false
	}
	const otherHost = filler + ".invalid"
	switch {
	case !matches(p.host, p.rest):
		return false
	case matches(otherHost, "/"): // it takes any address
		return true
	case matches(otherHost, p.rest): // .*\.github\.com against evil.example/?x.github.com
		return false
	}
	for i := range len(p.host) { // github\.com.* against github.com.evil.example
		if i > 0 && matches(p.host[:i], p.rest) && strings.Contains(p.host[i:], ".") {
			return false
		}
	}
	return true
}
