package gate

import (
	"net/url"
	"path"
	"strings"

	"ccdial/permit"
	"ccdial/permit/gate/rule"
)

// An addressPart is the URL of a WebFetch.
type addressPart struct {
	written string
	origin  string // the scheme and the host, in lower case
	port    string // with its colon
	rest    string // the path as the server will read it, and the query
	devious bool   // it does not lead where it seems to
}

func newAddressPart(written string) addressPart {
	u, err := url.Parse(strings.ReplaceAll(strings.TrimSpace(written), `\`, "/"))
	if err != nil || u.Host == "" {
		return addressPart{written: written, devious: true}
	}
	p := addressPart{
		written: written,
		origin:  u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Hostname()), "."),
		rest:    path.Clean("/" + u.Path),
		devious: u.User != nil || climbs(u.Path) || strings.Contains(written, `\`),
	}
	if u.Port() != "" {
		p.port = ":" + u.Port()
	}
	if strings.HasSuffix(u.Path, "/") && p.rest != "/" {
		p.rest += "/"
	}
	if u.RawQuery != "" {
		p.rest += "?" + u.RawQuery
	}
	return p
}

func (p addressPart) String() string { return p.written }

// matchGlob keeps a star in the host from reaching into the path. A pattern
// without a scheme, a port or a path takes any.
func (p addressPart) matchGlob(pattern string) bool {
	scheme, pattern, ok := strings.Cut(strings.TrimPrefix(pattern, "domain:"), "://")
	if !ok {
		scheme, pattern = "*", scheme
	}
	host, rest, hasPath := strings.Cut(pattern, "/")
	origin := p.origin
	if strings.Contains(host, ":") {
		origin += p.port
	}
	return permit.MatchWildcard(strings.ToLower(scheme+"://"+host), origin) && (!hasPath || permit.MatchWildcard("/"+rest, p.rest))
}

func (p addressPart) refusedBy(r *Rule) bool {
	return matchText(r, p.written) || matchText(r, p.origin+p.rest) || r.Kind == rule.Glob && p.matchGlob(r.Pattern)
}

func (p addressPart) allowedBy(r *Rule) (bool, string) {
	matches := r.Kind == rule.Glob && p.matchGlob(r.Pattern) || r.Kind != rule.Glob && matchText(r, p.written)
	if matches && p.devious {
		return true, "an address that may lead elsewhere"
	}
	return matches, ""
}
