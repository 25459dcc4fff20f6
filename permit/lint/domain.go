package lint

import (
	"strings"

	"ccdial/internal/ascii"
)

func domainRule(host string) string { return ruleFor("WebFetch", "domain:"+strings.TrimSpace(host)) }

// judgeDomain judges the specifier of a WebFetch rule that loads.
func judgeDomain(specifier string) *Flaw {
	host := strings.TrimPrefix(specifier, "domain:")
	switch {
	case host == "":
		return flaw("the rule names no host", "write WebFetch alone for every host")
	case strings.ContainsAny(host, ",|"):
		return severalHosts(host)
	case strings.TrimSpace(host) != host:
		return repairable("the blank is taken as part of the host's name", domainRule(host))
	case strings.HasPrefix(host, ".") && !strings.HasPrefix(host, ".*"):
		return repairable("subdomains are written with *. in front", domainRule("*"+host))
	case strings.ContainsAny(host, "/:") && !strings.HasPrefix(host, "["): // [::1] is a host
		return misaddressed(host, "only the host is compared, never a port or a path")
	}
	return nil
}

// severalHosts deals with {a,b}.example and a.example|domain:b.example.
func severalHosts(list string) *Flaw {
	hosts := braceList.expand(list)
	if hosts == nil {
		hosts = splitAtAny(strings.ReplaceAll(list, "domain:", ""), ",|")
	}
	f := flaw("one rule names one host", "write a rule for each")
	for _, host := range hosts {
		f.Repair = append(f.Repair, domainRule(host))
	}
	return f
}

// hostPrefixes are what people write before a host, in the order in which they stack.
var hostPrefixes = []string{
	"domain:", "domain=", "Domain:", "domains:", "url:", "host:", "https://", "http://", "*://",
}

// misaddressed deals with an address, or a bare host, in a WebFetch rule.
func misaddressed(address, problem string) *Flaw {
	for _, prefix := range hostPrefixes {
		address = strings.TrimSpace(strings.TrimPrefix(address, prefix))
	}
	host, path, _ := strings.Cut(strings.TrimSuffix(address, ":*"), "/")
	host, port, _ := strings.Cut(host, ":")
	switch {
	case !ascii.IsName(host, ".-*"):
		return flaw(problem, "write WebFetch(domain:example.com)")
	case port != "" || strings.Trim(path, "*") != "":
		return flaw(problem, "write "+domainRule(host)+", which covers the whole host")
	}
	return repairable(problem, domainRule(host))
}
