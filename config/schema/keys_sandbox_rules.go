package schema

import (
	"runtime"
	"slices"
	"strings"

	"ccdial/internal/jsonedit"
)

// The allow, ask and deny lists of the sandbox's network and filesystem. An entry is a domain or
// a path, or an object that narrows it. Loading copies them into the plain lists beside them.

var withoutFileLimits = []string{"sandbox.filesystem.disabled"}

var (
	allowedRequests = Field{Type: Text | Object, Cost: Ignored, Fields: []Field{
		ruleDomain, ruleURLPath, ruleCondition,
		{Name: "access", Label: "Access", Type: Text, Choices: []string{"read"}, Cost: VoidsParent,
			Help: "Allows only requests that read."},
	}}
	askedRequests  = Field{Type: Text | Object, Cost: Ignored, Fields: guardedRequest}
	deniedRequests = Field{Type: Text | Object, Cost: Replaced, Strictest: `"*"`, Fields: guardedRequest}

	allowedPaths = Field{Type: Text | Object, Cost: Ignored, Fields: []Field{rulePath}}
	deniedPaths  = Field{Type: Text | Object, Fields: []Field{rulePath, ruleWrites}}
	askedPaths   = Field{Type: Text | Object, Cost: Ignored, Fields: []Field{
		rulePath, ruleWrites, ruleReason,
		{Name: "yesLasts", Label: "A yes lasts", Type: Text, Choices: []string{"session"}, Cost: Ignored,
			Help: "For how long you are not asked again."},
	}}
)

var guardedRequest = []Field{
	ruleDomain, ruleURLPath, ruleWrites, ruleCondition, ruleReason,
	{Name: "unless", Label: "Exceptions", Type: List, Cost: Ignored,
		Help: "Paths, or narrower requests, that the rule lets through.",
		Each: &Field{Type: Text | Object, Cost: Ignored, Fields: []Field{
			{Name: "domain", Label: "Domain", Type: Text | List, Cost: VoidsParent, Each: vitalText,
				Help: "One, or a list."},
			ruleURLPath, ruleCondition,
			{Name: "mutations", Label: "Mutations", Type: List, Cost: VoidsParent, Each: vitalText,
				Help: "The GraphQL mutations to let through."},
		}}},
	{Name: "yesLasts", Label: "A yes lasts", Type: Text, Choices: []string{"request", "session"},
		Cost: Ignored,
		Help: "For how long you are not asked again."},
	{Name: "yesCovers", Label: "A yes covers", Type: Text | List, Cost: Ignored, Each: vitalText,
		Help: "The paths that one approval opens."},
}

var (
	writeAccess = []string{"write"}

	ruleDomain = Field{Name: "domain", Label: "Domain", Type: Text | List, Required: true,
		Cost: VoidsParent, Each: vitalText, Help: "One, or a list."}
	ruleURLPath = Field{Name: "path", Label: "Path", Type: Text | List,
		Cost: VoidsParent, Each: vitalText, Help: "Within the domain. One, or a list."}
	rulePath = Field{Name: "path", Label: "Path", Type: Text | List, Required: true,
		Cost: VoidsParent, Each: vitalText, Check: noEmptyList, Help: "One, or a list."}
	ruleWrites = Field{Name: "access", Label: "Access", Type: Text, Choices: writeAccess,
		Cost: Ignored, Help: "With write, reading stays open."}
	ruleCondition = Field{Name: "when", Label: "Only when", Type: Text,
		Cost: VoidsParent, Help: "A condition on the request, in CEL."}
	ruleReason = Field{Name: "reason", Label: "Reason", Type: Text,
		Cost: Ignored, Help: "What the prompt tells you."}
)

func entryAsList(v *jsonedit.Value) *jsonedit.Value {
	if v.Is(jsonedit.String) || v.Is(jsonedit.Object) {
		return jsonedit.NewArray(v)
	}
	return v
}

// ruleTargets returns the domains or paths of a rule, which an object holds in the field called name.
func ruleTargets(rule *jsonedit.Value, name string) []*jsonedit.Value {
	if rule.Is(jsonedit.Object) {
		rule = rule.Get(name)
	}
	if rule.Is(jsonedit.String) {
		return []*jsonedit.Value{rule}
	}
	return rule.List()
}

// withItems adds to the list called name the texts that it lacks.
func withItems(object *jsonedit.Value, name string, texts []*jsonedit.Value) *jsonedit.Value {
	if len(texts) == 0 {
		return object
	}
	list := object.Get(name)
	if list == nil {
		list = jsonedit.NewArray().At(texts[0])
	}
	items := slices.Clone(list.Items)
	present := make(map[string]bool)
	for _, item := range items {
		present[item.Text] = true
	}
	for _, text := range texts {
		if !present[text.Text] {
			present[text.Text] = true
			items = append(items, text)
		}
	}
	return object.With(jsonedit.NewArray(items...).At(list), name).At(object)
}

// expandDomainRules adds to deniedDomains each domain that a deny rule shuts whole.
func expandDomainRules(network, _ *jsonedit.Value) *jsonedit.Value {
	var denied []*jsonedit.Value
	for _, rule := range network.Get("deny").List() {
		narrows := func(name string) bool { return rule.Get(name) != nil }
		if slices.ContainsFunc([]string{"path", "access", "when", "unless"}, narrows) {
			continue
		}
		for _, target := range ruleTargets(rule, "domain") {
			domain, _, _ := strings.Cut(target.Text, "/")
			denied = append(denied, jsonedit.NewString(domain).At(target))
		}
	}
	return withItems(network, "deniedDomains", denied)
}

// expandPathRules fills the plain lists. An ask or deny rule that is lost takes the grants with it.
func expandPathRules(filesystem, raw *jsonedit.Value) *jsonedit.Value {
	for _, name := range []string{"deny", "ask"} {
		if filesystem.Get(name).Len() < len(raw.Get(name).List()) {
			filesystem = filesystem.Without("allow").Without("allowWrite").Without("allowRead").At(raw)
		}
	}
	var writable []*jsonedit.Value
	for _, rule := range filesystem.Get("allow").List() {
		writable = append(writable, ruleTargets(rule, "path")...)
	}
	unwritable, unreadable := shutPaths(filesystem)
	filesystem = withItems(filesystem, "allowWrite", writable)
	filesystem = withItems(filesystem, "denyWrite", unwritable)
	return withItems(filesystem, "denyRead", unreadable)
}

func shutPaths(filesystem *jsonedit.Value) (unwritable, unreadable []*jsonedit.Value) {
	for _, rule := range slices.Concat(filesystem.Get("deny").List(), filesystem.Get("ask").List()) {
		paths := ruleTargets(rule, "path")
		unwritable = append(unwritable, paths...)
		if rule.Get("access") == nil {
			unreadable = append(unreadable, paths...)
		}
	}
	return unwritable, unreadable
}

// reportSandbox leaves out the rules that loading has used up, and the parts that are then empty.
func reportSandbox(sandbox *jsonedit.Value) *jsonedit.Value {
	if runtime.GOOS != "darwin" {
		for _, name := range []string{"allow", "ask", "deny"} {
			sandbox = sandbox.Without("network", name)
		}
	}
	if filesystem := sandbox.Get("filesystem"); filesystem != nil {
		sandbox = sandbox.With(reportPathRules(filesystem), "filesystem")
	}
	for _, name := range []string{"network", "filesystem", "credentials"} {
		if sandbox.Get(name).Len() == 0 {
			sandbox = sandbox.Without(name)
		}
	}
	if sandbox.Len() == 0 {
		return nil
	}
	return sandbox
}

// reportPathRules lists under deny the paths that are shut whole, and each ask rule as an object.
func reportPathRules(filesystem *jsonedit.Value) *jsonedit.Value {
	_, unreadable := shutPaths(filesystem)
	filesystem = withItems(filesystem.Without("allow").Without("deny"), "deny", unreadable)
	if filesystem.Get("ask") == nil {
		return filesystem
	}
	var asked []*jsonedit.Value
	for _, rule := range filesystem.Get("ask").List() {
		if rule.Is(jsonedit.String) {
			rule = jsonedit.NewObject().With(rule, "path")
		}
		asked = append(asked, rule)
	}
	return filesystem.With(jsonedit.NewArray(asked...), "ask")
}
