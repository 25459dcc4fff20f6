package lint

import "strings"

func domainRule(host string) string { return call("WebFetch", "domain:"+strings.TrimSpace(host)) }

// judgeDomain judges the specifier of a WebFetch rule that loads.
func judgeDomain(specifier string) *Flaw {
	host := strings.TrimPrefix(specifier, "domain:")
	switch hosts := expand(host, "{,}"); {
	case host == "":
		return flaw("the rule names no host", "write WebFetch alone for every host")
	case hosts != nil, strings.ContainsAny(host, ",|"):
		if hosts == nil {
			hosts = strings.FieldsFunc(strings.ReplaceAll(host, "domain:", ""), func(c rune) bool { return c == ',' || c == '|' })
		}
		for i := range hosts {
			hosts[i] = domainRule(hosts[i])
		}
		return &Flaw{Problem: "one rule names one host", Advice: "write a rule for each", Repair: hosts}
	case strings.TrimSpace(host) != host:
		return repairable("the blank is taken as part of the host's name", domainRule(host))
	case strings.HasPrefix(host, ".") && !strings.HasPrefix(host, ".*"):
		return repairable("subdomains are written with *. in front", domainRule("*"+host))
	case strings.ContainsAny(host, "/:") && !strings.HasPrefix(host, "["):
		return misaddressed(host, "only the host is compared, never a port or a path")
	}
	return nil
}

// misaddressed deals with an address, or a bare host, in a WebFetch rule.
func misaddressed(address, problem string) *Flaw {
	for _, label := range []string{"domain:", "domain=", "Domain:", "domains:", "url:", "host:", "https://", "http://", "*://"} {
		address = strings.TrimSpace(strings.TrimPrefix(address, label))
	}
	host, path, _ := strings.Cut(strings.TrimSuffix(address, ":*"), "/")
	host, port, _ := strings.Cut(host, ":")
	switch {
	case !isName(host, ".-*"):
		return flaw(problem, "write WebFetch(domain:example.com)")
	case port != "" || strings.Trim(path, "*") != "":
		return flaw(problem, "write "+domainRule(host)+", which covers the whole host")
	}
	return repairable(problem, domainRule(host))
}
