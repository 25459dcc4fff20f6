package hooks

import (
	"net/url"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/permit"
)

// markForbiddenURLs finds the HTTP hooks that allowedHttpHookUrls leaves out, if it is set.
func markForbiddenURLs(c *config.Config, all []*Hook) {
	allowed := c.Resolve(c.Catalogue.Known(allowedURLs)).Value
	for _, h := range all {
		if allowed == nil || !h.Runs() || h.Type() != "http" {
			continue
		}
		fits := func(pattern string) bool { return matchesURL(pattern, h.Handler.Get("url").Str()) }
		if !slices.ContainsFunc(allowed.Strings(), fits) {
			h.Idle = Reason{Kind: ForbiddenURL, Blocks: h.BlocksOnFailure()}
		}
	}
}

// matchesURL compares an entry of allowedHttpHookUrls with an address, part by part: a star in
// the host does not reach into the path. An entry without a path takes any.
func matchesURL(pattern, address string) bool {
	scheme, rest, hasScheme := strings.Cut(pattern, "://")
	written, err := url.Parse(address)
	if err != nil || !hasScheme {
		return pattern == "*"
	}
	target := written.ResolveReference(written) // without . and ..
	host, path, hasPath := strings.Cut(rest, "/")
	return permit.MatchWildcard(strings.ToLower(scheme), target.Scheme) &&
		permit.MatchWildcard(plainHost(target.Scheme, host), plainHost(target.Scheme, target.Host)) &&
		(!hasPath || permit.MatchWildcard("/"+path, target.RequestURI()))
}

// plainHost returns a host in lower case, and without the port that its scheme has anyway.
func plainHost(scheme, host string) string {
	usualPort := ":80"
	if scheme == "https" {
		usualPort = ":443"
	}
	return strings.TrimSuffix(strings.ToLower(host), usualPort)
}
