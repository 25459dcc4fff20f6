package permit

import (
	"net/url"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/paths"
)

// A hostRule is a WebFetch(domain:…) rule.
type hostRule struct {
	entry  *Entry
	labels []string // after any leading "*."
	deep   bool     // one or more labels come before those
}

func compileHost(entry *Entry) hostRule {
	host := cleanHost(strings.TrimPrefix(entry.Content(), "domain:"))
	if host == "*" {
		return hostRule{entry: entry, deep: true}
	}
	host, deep := strings.CutPrefix(host, "*.")
	return hostRule{entry, strings.Split(host, "."), deep}
}

func addHost(index *literalIndex[hostRule], entry *Entry) {
	host := compileHost(entry)
	index.add(host.literals(), host)
}

func (r hostRule) literals() []string { return parseWildcard(strings.Join(r.labels, ".")) }

func cleanHost(host string) string { return strings.TrimRight(strings.ToLower(host), ".") }

func (r hostRule) matches(labels []string) bool {
	extra := len(labels) - len(r.labels)
	if extra < 0 || r.deep != (extra > 0) {
		return false
	}
	for i, pattern := range r.labels {
		label := labels[extra+i]
		matches := label == pattern || (strings.Contains(pattern, "*") && MatchWildcard(pattern, label))
		if !matches {
			return false
		}
	}
	return true
}

func (c *Checker) checkFetch(address string) Part {
	parsed, err := url.Parse(address)
	if err != nil {
		// Browsers forgive more than Go does, such as a stray % in the path.
		scheme, rest, _ := strings.Cut(address, "://")
		parsed, err = url.Parse(scheme + "://" + rest[:strings.IndexAny(rest+"/", `/\?#`)])
	}
	if err != nil || parsed.Host == "" {
		return because(NoHost).about(address)
	}
	host := cleanHost(parsed.Hostname())
	labels := strings.Split(host, ".")
	for _, list := range [...]rule.List{rule.Deny, rule.Ask, rule.Allow} {
		for candidate := range c.lists[list].hosts().candidates(host) {
			if candidate.matches(labels) {
				return byRule(candidate.entry).about(host)
			}
		}
	}
	page := host + parsed.Path
	for _, site := range documentationSites {
		if paths.IsBelow(site, page) {
			return because(DocumentationSite).about(host)
		}
	}
	return because(NoRule).about(host).lacking(rule.For("WebFetch", "domain:"+host))
}

// documentationSites are fetched without a rule.
var documentationSites = [...]string{
	"agentskills.io", "angular.io", "asp.net", "blazor.net", "bun.sh", "claude.com/docs",
	"claude.dev", "cloud.google.com", "code.claude.com", "cypress.io", "d3js.org",
	"dev.mysql.com", "dev.wix.com/docs", "devcenter.heroku.com", "developer.android.com",
	"developer.apple.com", "developer.mozilla.org", "doc.rust-lang.org", "docs.aws.amazon.com",
	"docs.djangoproject.com", "docs.flutter.dev", "docs.getdbt.com", "docs.netlify.com",
	"docs.oracle.com", "docs.python.org", "docs.spring.io", "docs.stripe.com", "docs.swift.org",
	"docs.unity.com", "docs.unrealengine.com", "dotnet.microsoft.com", "en.cppreference.com",
	"expressjs.com", "fastapi.tiangolo.com", "flask.palletsprojects.com", "getbootstrap.com",
	"git-scm.com", "github.com/anthropic-experimental", "github.com/anthropics", "go.dev/doc",
	"go.dev/ref", "gradle.org", "graphql.org", "hibernate.org", "httpd.apache.org",
	"huggingface.co/docs", "jestjs.io", "jquery.com", "jupyter.org", "keras.io", "kotlinlang.org",
	"kubernetes.io", "laravel.com", "learn.microsoft.com", "matplotlib.org", "maven.apache.org",
	"modelcontextprotocol.io", "nextjs.org", "nginx.org", "nodejs.org", "numpy.org",
	"pandas.pydata.org", "platform.claude.com", "prisma.io", "pytorch.org",
	"raw.githubusercontent.com/anthropic-experimental", "raw.githubusercontent.com/anthropics",
	"react.dev", "reactnative.dev", "reactrouter.com", "redis.io", "redux.js.org",
	"requests.readthedocs.io", "ruby-doc.org", "scikit-learn.org", "selenium.dev",
	"spark.apache.org", "symfony.com", "tailwindcss.com", "threejs.org", "tomcat.apache.org",
	"vercel.com/docs", "vuejs.org", "webpack.js.org", "wordpress.org/documentation",
	"www.ansible.com", "www.claude.dev", "www.docker.com", "www.kaggle.com/docs",
	"www.mongodb.com", "www.php.net", "www.postgresql.org", "www.sqlite.org",
	"www.tensorflow.org", "www.terraform.io", "www.typescriptlang.org",
}
