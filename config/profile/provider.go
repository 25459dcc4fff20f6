package profile

import (
	"cmp"
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/sets"
	"ccdial/internal/jsonedit"
)

// textAt returns a provider value as Claude Code reads it, which makes text of a number or a switch.
func textAt(settings *jsonedit.Value, v schema.ProviderValue) string {
	value := settings.Get(v.Path()...)
	if value.Is(jsonedit.String) || value.Is(jsonedit.Null) {
		return value.Str()
	}
	return value.String()
}

func (p Profile) has(v schema.ProviderValue) bool { return textAt(p.Source.Settings, v) != "" }

// choosesProvider reports whether the profile has any key, helper or address of its own.
func (p Profile) choosesProvider() bool { return slices.ContainsFunc(schema.ProviderValues, p.has) }

// Provider says where the profile sends requests.
func (p Profile) Provider() schema.Provider {
	return schema.ProviderOf(func(name string) string {
		return textAt(p.Source.Settings, schema.ProviderValue{Name: name})
	})
}

// outsideFiles returns the value that .claude.json or the shell gives a variable.
func outsideFiles(c *config.Config, v schema.ProviderValue) string {
	if v.IsSetting {
		return ""
	}
	global, _ := c.Global() // Claude Code takes nothing from one that does not parse
	return cmp.Or(textAt(global, v), c.Env.Get(v.Name))
}

// inFiles reports whether a settings file or .claude.json gives the value.
func inFiles(c *config.Config, v schema.ProviderValue) bool {
	global, _ := c.Global()
	gives := func(f *config.File) bool { return textAt(f.Saved(), v) != "" }
	return slices.ContainsFunc(c.Files, gives) || (!v.IsSetting && textAt(global, v) != "")
}

// blanked returns the profile's settings with an empty value for each chosen one that it lacks.
func (p Profile) blanked(
	c *config.Config, chosen func(schema.ProviderValue) bool,
) (settings *jsonedit.Value, blanked []schema.ProviderValue) {
	settings = p.Source.Settings
	for _, v := range schema.ProviderValues {
		field := c.Catalogue.Root(schema.User).Child(v.Path()[0])
		if field != nil && field.Since == "" && !p.has(v) && chosen(v) {
			settings = settings.With(jsonedit.NewString("").At(p.Source.Settings), v.Path()...)
			blanked = append(blanked, v)
		}
	}
	return settings, blanked
}

// checkProvider refuses a profile whose gateway would get a key that no blank can keep from it,
// or whose own key would go elsewhere than to its gateway.
func (p Profile) checkProvider(c *config.Config, withLogin bool) error {
	provider := p.Provider()
	if provider.Name == schema.Anthropic {
		return nil
	}
	for _, f := range c.Files {
		for _, v := range schema.ProviderValues {
			imposed := textAt(f.Value, v)
			if f.Scope == schema.Managed && imposed != "" && imposed != textAt(p.Source.Settings, v) {
				return p.problem(fmt.Sprintf("is for %s, but managed settings impose their own %s", provider, v.Name))
			}
		}
	}
	signsIn := func(v schema.ProviderValue) bool {
		return v.Role == schema.Credential && v.Cloud == "" && p.has(v)
	}
	if provider.Name == schema.Gateway && !withLogin && !slices.ContainsFunc(schema.ProviderValues, signsIn) {
		return p.problem("has no key of its own, so this machine's Claude sign-in would go to " +
			provider.Host + "; save it with a key, or allow that with --with-login")
	}
	return nil
}

// checkStrays refuses to switch while the User file has a provider value that belongs to no profile.
// Left there it would mix with the profile's, and blanked it would be lost.
func (p Profile) checkStrays(places config.Places, user *jsonedit.Value, held []sets.Holding) error {
	for _, v := range schema.ProviderValues {
		text := textAt(user, v)
		isIt := func(h sets.Holding) bool {
			return slices.Equal(h.Path, v.Path()) && jsonedit.Equal(h.Value, user.Get(h.Path...))
		}
		if text == "" || text == textAt(p.Source.Settings, v) || slices.ContainsFunc(held, isIt) {
			continue
		}
		key := schema.PathKey(v.Path())
		return fmt.Errorf("%s is in no profile as it is now, and must not mix with %s; "+
			"keep it with ccdial profile save %s, or drop it with ccdial unset %s",
			key, p.Name, cmp.Or(InUse(places), "NAME"), key)
	}
	return nil
}

// projectMixes names the provider values that the profile lacks and the project here adds to it.
func (p Profile) projectMixes(c *config.Config) (warnings []string) {
	for _, f := range c.Distinct() {
		for _, v := range schema.ProviderValues {
			if f.Scope&schema.Repository == 0 || p.has(v) || textAt(f.Value, v) == "" {
				continue
			}
			warnings = append(warnings, fmt.Sprintf(
				"in this project, %s (%s:%d) outranks the profile; to keep it out: ccdial run --profile %s",
				v.Name, c.Short(f.Path), f.Value.Get(v.Path()...).Line(), p.Name))
		}
	}
	return warnings
}
