package doctor

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
	"ccdial/permit"
)

// What a value stands for: the protection that is lost while it is dead, and
// the power that is granted when it comes alive.

// protects reports whether the value at path keeps Claude from something.
func protects(path []string, v *jsonedit.Value) bool {
	if slices.ContainsFunc(path, isProtective) {
		return true
	}
	return v.Is(jsonedit.Object) && slices.ContainsFunc(v.Members, func(m jsonedit.Member) bool {
		return !isEmpty(m.Value) && protects([]string{m.Name}, m.Value)
	})
}

func isProtective(name string) bool {
	name = strings.ToLower(name)
	if name == "ask" || name == "pretooluse" || name == "sandbox" {
		return true
	}
	return slices.ContainsFunc([]string{
		"deny", "denied", "disallow", "forbid", "block", "blacklist", "restrict", "protect", "sensitive", "security",
		"ignorep", "ignoref", "ignored", "excludep", "excludef", "excludedp", "excludedf",
		"readonly", "allowmanaged", "strict", "disablebypass", "disableautomode",
	}, func(word string) bool { return strings.Contains(name, word) })
}

// lostWithFile says what goes when the file with this root does not load.
func lostWithFile(root *jsonedit.Value) string {
	var parts []string
	for _, name := range []string{"deny", "ask", "allow"} {
		if n := len(root.Get("permissions", name).List()); n > 0 {
			parts = append(parts, config.Plural(n, name+" rule", name+" rules"))
		}
	}
	if n := len(handlers(root.Get("hooks"))); n > 0 {
		parts = append(parts, config.Plural(n, "hook", "hooks"))
	}
	if root.Get("sandbox", "enabled").True() {
		parts = append(parts, "the sandbox")
	}
	if parts == nil {
		return "nothing in this file applies"
	}
	return "nothing in this file applies, including " + list(parts)
}

// handlers returns the objects below v that run or ask something, however they are nested.
func handlers(v *jsonedit.Value) (found []*jsonedit.Value) {
	if action(v) != "" {
		return []*jsonedit.Value{v}
	}
	for _, item := range v.List() {
		found = append(found, handlers(item)...)
	}
	for _, m := range v.Fields() {
		found = append(found, handlers(m.Value)...)
	}
	return found
}

// action returns what a handler does, in its own words.
func action(handler *jsonedit.Value) string {
	text := cmp.Or(handler.Get("command").Str(), handler.Get("url").Str(), handler.Get("prompt").Str())
	if handler.Get("server") != nil {
		text = cmp.Or(text, handler.Get("server").Str()+" "+handler.Get("tool").Str())
	}
	return strings.Join(append([]string{text}, handler.Get("args").Strings()...), " ")
}

// grants lists what the value at path allows, runs or switches off, for a person to approve.
func grants(path []string, v *jsonedit.Value) (granted []string) {
	path = slices.DeleteFunc(slices.Clone(path), schema.IsIndex)
	key := strings.Join(path, ".")
	switch {
	case v == nil, v.Kind == jsonedit.Null:
	case len(path) > 1 && path[0] == "hooks":
		for _, handler := range handlers(v) {
			granted = append(granted, secret.Mask(path[1]+" hook: "+action(handler)))
		}
	case v.IsContainer():
		for _, item := range v.Items {
			granted = append(granted, grants(path, item)...)
		}
		for _, m := range v.Fields() {
			granted = append(granted, grants(append(path, m.Name), m.Value)...)
		}
	case key == "permissions.allow":
		if _, err := permit.Parse(v.Str(), permit.Allow); err == nil {
			return []string{"allow " + secret.Mask(v.Text)}
		}
	case len(path) > 0 && isGrant(key, path[len(path)-1], v):
		return []string{secret.Mask(key) + ": " + config.Redact(path[len(path)-1], v).Text}
	}
	return granted
}

// isGrant reports whether a plain value widens what Claude Code may do, or has it run something.
func isGrant(key, name string, v *jsonedit.Value) bool {
	top, _, _ := strings.Cut(key, ".")
	if schema.Root(schema.User).Child(top) == nil {
		return false
	}
	switch key {
	case "permissions.defaultMode":
		return slices.Contains([]string{"acceptEdits", "auto", "bypassPermissions"}, v.Text)
	case "sandbox.enabled", "sandbox.failIfUnavailable", "sandbox.network.strictAllowlist":
		return v.False()
	case "disableAllHooks", "allowManagedHooksOnly", "allowManagedPermissionRulesOnly":
		return true // either value can stop a guard or start a hook
	}
	if strings.HasPrefix(key, "env.") {
		return !isTuning(name)
	}
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(key, part) })
	}
	return !v.False() && !has("allowManaged", "allowedMcp", "allowedProviders") && has(
		"Helper", "AuthRefresh", "CredentialExport", "processWrapper", ".command", "Commands", "bwrapPath", "socatPath",
		"additionalDirectories", "ProjectMcpServers", "enabledMcpjson", "managedMcpServers", "enabledPlugins", "pendPlugins",
		"extraKnownMarketplaces", "additionalMarketplaces", "PermissionPrompt", "skipWebFetch", "autoMode.", "allow", "Allow",
		"enableWeaker", "filesystem.disabled", "ignoreViolations", "ProxyPort", "remoteControlAtStartup", "autoUploadSessions",
	) && !has("_deny")
}

// isTuning reports whether a variable can neither redirect traffic nor load code.
func isTuning(name string) bool {
	return slices.Contains([]string{"TZ", "LANG", "NO_COLOR", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING"}, name) ||
		strings.HasSuffix(name, "_MODEL") || strings.HasSuffix(name, "_TOKENS") || strings.HasSuffix(name, "_MS")
}
