package items

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// The settings that hold the user's answers about the servers of .mcp.json.
const (
	ApprovedKey   = "enabledMcpjsonServers"
	RejectedKey   = "disabledMcpjsonServers"
	approveAllKey = "enableAllProjectMcpServers"
)

// Consent is the user's answer about a server that a project offers.
type Consent uint8

const (
	Given Consent = iota
	NotAsked
	Refused
)

// serverRules is what the settings and .claude.json say about which servers start.
type serverRules struct {
	managedFileOnly bool
	pluginsOnly     bool
	exemptsManaged  bool            // from the allow list
	allowed         *jsonedit.Value // nil allows all
	denied          *jsonedit.Value
	switchedOff     []string

	// forPolicyServers holds the lists without a repository's say, where the release has them so.
	forPolicyServers *serverRules
	policyPlugins    *jsonedit.Value // the managed enabledPlugins

	approveAll bool
	approved   map[string]bool
	ownAnswers []*jsonedit.Value          // the places with approvals that do not come with the repository
	refusals   map[string]*jsonedit.Value // by name
}

// newServerLimits returns the locks and the lists, without approvals and switches.
func newServerLimits(c *config.Config, managedFileOnly bool) serverRules {
	rules := serverRules{
		managedFileOnly: managedFileOnly,
		pluginsOnly:     isPluginsOnly(c, "mcp"),
		exemptsManaged:  c.Catalogue.Has(schema.ManagedServersNeedNoEntry),
		allowed:         c.InForce("allowedMcpServers"),
		denied:          c.InForce("deniedMcpServers"),
	}
	hasLists := rules.allowed != nil || rules.denied != nil
	if hasLists && c.Catalogue.Has(schema.PolicyServersOutlastRepository) {
		outside := rules
		outside.allowed = valueFrom(c, "allowedMcpServers", ^schema.Repository)
		outside.denied = valueFrom(c, "deniedMcpServers", ^schema.Repository)
		rules.forPolicyServers = &outside
		rules.policyPlugins = valueFrom(c, EnabledPluginsKey, schema.Managed)
	}
	return rules
}

// valueFrom merges what the files of some scopes give to a setting.
func valueFrom(c *config.Config, key string, scopes schema.Scope) (value *jsonedit.Value) {
	setting := c.Catalogue.Known(key)
	for _, layer := range c.Resolve(setting).Layers {
		if layer.Standing == config.InForce && layer.File.Scope&scopes != 0 {
			value = config.Merge(setting.Field, value, layer.Value)
		}
	}
	return value
}

// rulesFor returns the rules that hold for a server. A repository's lists can admit one that policy
// brings, but not keep it out.
func (r serverRules) rulesFor(s *Server) serverRules {
	isOfPolicy := s.Scope == Managed || (s.Plugin != nil && r.policyPlugins.Get(s.Plugin.ID).True())
	if r.forPolicyServers == nil || !isOfPolicy {
		return r
	}
	r.denied = r.forPolicyServers.denied
	if r.forPolicyServers.allows(s) {
		r.allowed = nil
	}
	return r
}

// newServerRules takes the project's entry in .claude.json, and whether managed-mcp.json exists.
func newServerRules(c *config.Config, project *jsonedit.Value, managedFileOnly bool) serverRules {
	rules := newServerLimits(c, managedFileOnly)
	rules.switchedOff = project.Get("disabledMcpServers").Strings()
	rules.approved = map[string]bool{}
	rules.refusals = map[string]*jsonedit.Value{}

	trust := c.Trust()
	answers := project // those given to Claude Code's dialog
	if trust == config.Untrusted {
		answers = nil
	}
	for _, place := range []*jsonedit.Value{approvalsIn(c, trust), answers} {
		rules.approveAll = rules.approveAll || place.Get(approveAllKey).True()
		for _, name := range place.Get(ApprovedKey).Strings() {
			rules.approved[name] = true
		}
	}
	rules.ownAnswers = []*jsonedit.Value{project}
	for _, file := range c.Distinct() {
		hasAnswers := file.Value.Get(approveAllKey) != nil || file.Value.Get(ApprovedKey) != nil
		if hasAnswers && !c.Shared(file) {
			rules.ownAnswers = append(rules.ownAnswers, file.Value)
		}
	}
	for _, place := range []*jsonedit.Value{c.Merged(), project} {
		for _, name := range place.Get(RejectedKey).List() {
			rules.refusals[name.Str()] = name
		}
	}
	return rules
}

// approvalsIn merges the files that may approve servers. A repository cannot approve its own before
// it is trusted itself; with the trust of a subfolder, a Local file that git does not track can.
func approvalsIn(c *config.Config, trust config.Trust) (merged *jsonedit.Value) {
	if trust == config.Trusted {
		return c.Merged()
	}
	countsLocal := trust == config.TrustedAbove && c.Git.Root != ""
	for _, file := range c.Files {
		if file.Scope&schema.Repository == 0 || (countsLocal && !c.Shared(file)) {
			merged = config.Merge(c.Catalogue.Root(schema.Managed), merged, file.Value)
		}
	}
	return merged
}

// WhyForbidden returns what in the settings would forbid a server that the user or a project
// declared so, or NoReason. Whether the user has approved it or switched it off does not count.
func WhyForbidden(c *config.Config, name string, declaration *jsonedit.Value) Reason {
	rules := newServerLimits(c, c.HasManagedServers())
	switch {
	case rules.managedFileOnly:
		return ManagedFileOnly
	case rules.pluginsOnly:
		return PluginsOnly
	}
	server := &Server{Name: name, Declaration: declaration}
	server.expand(c)
	return rules.whyNotStarted(server)
}

// IsForbidden reports whether a lock or a list stops the server, whatever the user approves.
func (s Server) IsForbidden() bool {
	reasons := []Reason{ManagedFileOnly, PluginsOnly, Denied, NotAllowed, NameNotEnough}
	return slices.Contains(reasons, s.Reason)
}

// IsNameForbidden reports whether a server of this name would be forbidden, be it local or remote,
// unless allowedMcpServers had its very command or address.
func IsNameForbidden(c *config.Config, name string) bool {
	isForbidden := func(transport string) bool {
		declaration := jsonedit.NewObject().With(jsonedit.NewString(transport), "type")
		return WhyForbidden(c, name, declaration) != NoReason
	}
	return isForbidden("stdio") && isForbidden("http")
}

// apply sets the state of servers that are listed winner first.
func (r serverRules) apply(servers []Server) {
	takenNames := map[string]bool{}
	takenTargets := map[string]bool{}
	offered := map[string]bool{}
	for i := range servers {
		s := &servers[i]
		target := s.target()
		r := r.rulesFor(s)
		s.Consent = r.consentTo(s)
		s.SelfApproved = s.IsOffered() && s.Consent == Given && !r.userApproves(s.Name)
		s.Reason = r.whyDropped(s)
		switch {
		case s.Reason != NoReason:
		case takenNames[s.Name] || (s.IsOffered() && offered[s.Name]):
			s.Reason = SameName
		case s.Scope == Plugin && takenTargets[target]:
			s.Reason = SameURL
		default:
			offered[s.Name] = s.IsOffered()
			// Until a project's server is approved, the user's own of that name starts.
			if s.Consent == Given {
				takenNames[s.Name] = true
				takenTargets[target] = true
			}
			s.Reason = r.whyNotStarted(s)
		}
		s.State = s.Reason.state()
		s.StoppedBy = r.settingBehind(s)
	}
}

// settingBehind returns the entry or the list that gives a server its Reason, or nil.
func (r serverRules) settingBehind(s *Server) *jsonedit.Value {
	switch s.Reason {
	case Denied:
		return r.denied.List()[slices.IndexFunc(r.denied.List(), s.matches)]
	case NotAllowed, NameNotEnough:
		return r.allowed
	case Rejected:
		return r.refusals[s.Name]
	}
	return nil
}

// target spells out where a server is reached, or the program that it is.
func (s *Server) target() string {
	if s.Transport() == "stdio" {
		return strings.Join(s.Expanded().CommandLine(), "\x00")
	}
	return s.Expanded().URL()
}

func (r serverRules) consentTo(s *Server) Consent {
	switch {
	case !s.IsOffered():
		return Given
	case r.refusals[s.Name] != nil:
		return Refused
	case r.approveAll || r.approved[s.Name]:
		return Given
	}
	return NotAsked
}

func (r serverRules) userApproves(name string) bool {
	return slices.ContainsFunc(r.ownAnswers, func(place *jsonedit.Value) bool {
		return place.Get(approveAllKey).True() || slices.Contains(place.Get(ApprovedKey).Strings(), name)
	})
}

// whyDropped gives the reasons that leave a server's name free for another scope.
func (r serverRules) whyDropped(s *Server) Reason {
	if flaw := s.Flaw(); flaw != NoReason {
		return flaw
	}
	switch {
	case s.lacksOption:
		return OptionUnset
	case s.inSettings && !strings.HasPrefix(s.Declaration.Get("url").Str(), "https://"):
		return NotHTTPS
	case s.Scope == Managed:
		return NoReason
	case r.managedFileOnly:
		return ManagedFileOnly
	case r.pluginsOnly && s.Scope != Plugin:
		return PluginsOnly
	case s.Consent == Refused:
		return Rejected
	}
	return NoReason
}

func (r serverRules) whyNotStarted(s *Server) Reason {
	switch {
	case slices.ContainsFunc(r.denied.List(), s.matches):
		return Denied
	case !r.allows(s) && slices.ContainsFunc(r.allowed.List(), s.matches):
		return NameNotEnough
	case !r.allows(s):
		return NotAllowed
	case slices.Contains(r.switchedOff, s.Name):
		return SwitchedOff
	case s.Consent == NotAsked:
		return Unapproved
	}
	return NoReason
}

// allows applies allowedMcpServers. Once it lists any command, a name is not
// enough for a local program; the same goes for URLs and remote servers.
func (r serverRules) allows(s *Server) bool {
	isExempt := r.exemptsManaged && s.Scope == Managed && !s.dependsOnVariables()
	if r.allowed == nil || isExempt {
		return true
	}
	exactKey := "serverUrl"
	if s.Transport() == "stdio" {
		exactKey = "serverCommand"
	}
	var exact []*jsonedit.Value
	for _, entry := range r.allowed.List() {
		if entry.Get(exactKey) != nil {
			exact = append(exact, entry)
		}
	}
	if exact != nil {
		return slices.ContainsFunc(exact, s.matches)
	}
	return slices.ContainsFunc(r.allowed.List(), s.matches)
}

// dependsOnVariables reports whether the user's variables have a say in what is run or asked.
// Those in "env" do not count.
func (s *Server) dependsOnVariables() bool {
	return slices.ContainsFunc(expandedFields, func(field string) bool {
		return field != "env" && strings.Contains(s.Declaration.Get(field).String(), "${")
	})
}

// matches reports whether an entry of allowedMcpServers or deniedMcpServers stands for the server.
func (s *Server) matches(entry *jsonedit.Value) bool {
	if command := entry.Get("serverCommand"); command != nil {
		return s.Transport() == "stdio" && slices.Equal(command.Strings(), s.Expanded().CommandLine())
	}
	if pattern := entry.Get("serverUrl"); pattern != nil {
		return s.Transport() != "stdio" && matchStars(pattern.Str(), s.Expanded().URL())
	}
	return entry.Get("serverName").Str() == s.Name
}

// CommandLine returns the program of a stdio server, and its arguments.
func (s Server) CommandLine() []string {
	return append([]string{s.Declaration.Get("command").Str()}, s.Declaration.Get("args").Strings()...)
}

// matchStars matches all of text, with * standing for any run of characters.
func matchStars(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	if len(parts) == 1 {
		return pattern == text
	}
	rest, found := strings.CutPrefix(text, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if found {
			_, rest, found = strings.Cut(rest, part)
		}
	}
	return found && strings.HasSuffix(rest, parts[len(parts)-1])
}
