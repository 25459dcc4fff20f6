package schema

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/ascii"
	"ccdial/internal/jsonedit"
)

// The conditions that the catalogue's entries name, beyond type, choices and range.

func allowRule(v *jsonedit.Value) error { return validRule(v, rule.Allow) }
func askRule(v *jsonedit.Value) error   { return validRule(v, rule.Ask) }
func denyRule(v *jsonedit.Value) error  { return validRule(v, rule.Deny) }

func validRule(v *jsonedit.Value, list rule.List) error {
	_, err := rule.Parse(v.Text, list)
	return err
}

func unless(ok bool, cause string) error {
	if ok {
		return nil
	}
	return errors.New(cause)
}

func notEmpty(v *jsonedit.Value) error {
	return unless(v.Text != "" || v.Len() > 0, "must not be empty")
}

func noEmptyList(v *jsonedit.Value) error {
	return unless(!v.Is(jsonedit.Array) || v.Len() > 0, "must not be empty")
}

func trimmed(v *jsonedit.Value) error {
	ok := v.Text != "" && v.Text == strings.TrimSpace(v.Text)
	return unless(ok, "must not be empty, or start or end with a blank")
}

func starLast(v *jsonedit.Value) error {
	return unless(!strings.Contains(strings.TrimSuffix(v.Text, "*"), "*"), "may have a * only at its end")
}

func notBlank(_ string, v *jsonedit.Value) error {
	return unless(strings.TrimSpace(v.Text) != "", "must not be empty")
}

func absolutePath(v *jsonedit.Value) error {
	return unless(filepath.IsAbs(v.Text), "must be an absolute path")
}

// absoluteURL follows JavaScript's URL, which asks for little but a scheme.
func absoluteURL(v *jsonedit.Value) error {
	scheme, rest, ok := strings.Cut(strings.TrimSpace(v.Text), ":")
	ok = ok && ascii.IsName(scheme, "+-.") && !ascii.IsDigit(scheme[0])
	scheme = strings.ToLower(scheme)
	if scheme == "http" || scheme == "https" {
		host, _, _ := strings.Cut(strings.TrimLeft(rest, "/"), "/")
		ok = host != "" && !strings.ContainsAny(host, " <>")
	}
	return unless(ok, "must be a full URL, such as https://example.com/path")
}

func webURL(v *jsonedit.Value) error {
	scheme, _, _ := strings.Cut(strings.ToLower(v.Text), ":")
	isWeb := scheme == "http" || scheme == "https"
	return unless(isWeb && absoluteURL(v) == nil, "must be an http or https URL")
}

func namedAsListed(name string, marketplace *jsonedit.Value) error {
	source := marketplace.Get("source")
	agrees := source.Get("source").Str() != "settings" || source.Get("name").Str() == name
	return unless(agrees, "source.name has to be the name that it is listed under")
}

func pluginsWithSources(plugins *jsonedit.Value) error {
	lacksOne := func(plugin *jsonedit.Value) bool {
		return plugin.Get("name").Str() == "" || plugin.Get("source") == nil
	}
	return unless(!slices.ContainsFunc(plugins.Items, lacksOne), "each plugin needs a name and a source")
}

func identifier(v *jsonedit.Value) error { return VariableName(v.Text) }

// VariableName says why a shell could not use a variable of this name.
func VariableName(name string) error {
	return unless(ascii.IsName(name, "_") && !ascii.IsDigit(name[0]),
		"a variable's name is made of letters, digits and _, and does not start with a digit")
}

func variableName(name string, _ *jsonedit.Value) error { return VariableName(name) }

func plainServerName(v *jsonedit.Value) error {
	return unless(ascii.IsName(v.Text, "_-"), "must be made of letters, digits, - and _")
}

func exactlyOneField(v *jsonedit.Value) error {
	return unless(v.Len() == 1, "needs exactly one of serverName, serverCommand and serverUrl")
}

func zeroOrAMinute(v *jsonedit.Value) error {
	ok := v.Float() == 0 || Range{Min: "60000", Whole: true}.Contains(v.Float())
	return unless(ok, "must be 0, or a whole number from 60000 up")
}

func presetOrCustomTheme(v *jsonedit.Value) error {
	return unless(slices.Contains(themes, v.Text) || strings.HasPrefix(v.Text, "custom:"),
		"expected one of "+strings.Join(themes, ", ")+", or custom:NAME"+DidYouMean(Nearest(v.Text, themes)))
}

func presetOrPattern(_ string, v *jsonedit.Value) error {
	return unless(slices.Contains(timeFormats, v.Text) || strings.Contains(v.Text, "%"),
		"expected one of "+strings.Join(timeFormats, ", ")+", or a pattern such as %H:%M")
}

func port(_ string, v *jsonedit.Value) error {
	ports := Range{Min: "1", Max: "65535", Whole: true}
	return unless(ports.Contains(v.Float()), "expected "+ports.String())
}

func bothOrNeither(_ string, v *jsonedit.Value) error {
	paired := (v.Get("caCertPath") == nil) == (v.Get("caKeyPath") == nil)
	return unless(paired, "needs both the CA certificate path and the CA key path, or neither")
}

func maskable(v *jsonedit.Value) error {
	if v.Get("mode").Str() != "mask" {
		return nil
	}
	if extract := v.Get("extract"); extract != nil &&
		strings.Count(extract.Text, "(") <= strings.Count(extract.Text, `\(`)+strings.Count(extract.Text, "(?:") {
		return errors.New("extract needs a group in parentheses around the secret")
	}
	return unless(v.Get("maskClaims") == nil || v.Get("decode") != nil, "maskClaims needs decode")
}

func distinctInPair(pair *jsonedit.Value) error { return distinctVariables(jsonedit.NewArray(pair)) }

func distinctVariables(pairs *jsonedit.Value) error {
	named := make(map[string]bool)
	for _, pair := range pairs.Items {
		for _, m := range pair.Fields() {
			if named[m.Value.Text] {
				return errors.New("names " + m.Value.Text + " twice")
			}
			named[m.Value.Text] = true
		}
	}
	return nil
}

func remoteServer(v *jsonedit.Value) error {
	kind := v.Get("type").Str()
	ok := (kind == "http" || kind == "sse") && v.Get("url").Is(jsonedit.String)
	return unless(ok, "needs a type of http or sse, and a url")
}

func completePrice(v *jsonedit.Value) error {
	split := v.Get("cacheWrite5m") != nil && v.Get("cacheWrite1h") != nil
	return unless(split || v.Get("cacheWrite") != nil,
		"needs cacheWrite, or both cacheWrite5m and cacheWrite1h")
}

// personalOnly is the Limit of something that a repository's files cannot have, if it is there.
func personalOnly(present bool, name string, scope Scope) Cause {
	if !present || scope&Repository == 0 {
		return Cause{}
	}
	return Cause{Kind: WrongScope, Name: name, WorksIn: User}
}

func modeOfRepository(_ string, v *jsonedit.Value, scope Scope) Cause {
	return personalOnly(v.Text == "auto" || v.Text == "bypassPermissions", v.Text, scope)
}

func maskOfRepository(_ string, v *jsonedit.Value, scope Scope) Cause {
	return personalOnly(v.Get("mode").Str() == "mask", "masking", scope)
}

func presetOfRepository(_ string, v *jsonedit.Value, scope Scope) Cause {
	return personalOnly(v.Text == "none", v.Text, scope)
}

func reservedVariable(name string, _ *jsonedit.Value, scope Scope) Cause {
	variable := findVariable(variables, name)
	if variable.SetBySession {
		return Cause{Kind: SetBySession}
	}
	return personalOnly(variable.Personal, "this variable", scope)
}
