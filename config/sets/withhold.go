package sets

import (
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
)

// This file keeps parts of a source from another machine. Whoever applies the result skips each
// masked value by name, and leaves what is there in its place.

// WithoutSecrets masks the secrets in the settings and servers, and withholds each file that
// certainly holds one.
func (s Source) WithoutSecrets() Source {
	s.Settings = config.Redact("", s.Settings)
	s.Servers = config.Redact("", s.Servers)
	s.Files = slices.Clone(s.Files)
	for i, file := range s.Files {
		if len(secret.Find(string(file.Contents))) > 0 {
			s.Files[i] = File{Path: file.Path, Withheld: true}
		}
	}
	return s
}

// FilesThatMayHoldSecrets names the files in which a diff would mask something. That is too often
// code or a sample to withhold them.
func (s Source) FilesThatMayHoldSecrets() (names []string) {
	for _, file := range s.Files {
		if len(secret.Suspects(string(file.Contents))) > 0 {
			names = append(names, file.Path)
		}
	}
	return names
}

// WithoutServers masks every server.
func (s Source) WithoutServers() Source {
	masked := jsonedit.NewObject().With(jsonedit.NewString(secret.Placeholder), "command")
	for _, server := range s.Servers.Fields() {
		s.Servers = s.Servers.With(masked, server.Name)
	}
	return s
}

// WithWholeProviders keeps back each part of a provider that would do harm without the rest. An
// address whose key is masked would be sent the other machine's own key; held names those. An
// empty value, as a profile leaves, would wipe that machine's own, so it goes only with a provider.
func (s Source) WithWholeProviders() (whole Source, held []string) {
	whole = s
	for _, v := range schema.ProviderValues {
		value := s.Settings.Get(v.Path()...)
		isBlank := value.Is(jsonedit.String) && value.Text == ""
		switch {
		case v.Role == schema.Address && s.gives(v) && s.hasMaskedKey(v.Cloud):
			whole.Settings = whole.Settings.With(jsonedit.NewString(secret.Placeholder), v.Path()...)
			held = append(held, schema.PathKey(v.Path()))
		case isBlank && !s.choosesProvider():
			whole.Settings = whole.Settings.Without(v.Path()...)
		}
	}
	return whole, held
}

// gives reports whether the source has a usable value for v.
func (s Source) gives(v schema.ProviderValue) bool {
	text := s.Settings.Get(v.Path()...).Str()
	return text != "" && !secret.Masked(text)
}

func (s Source) hasMaskedKey(cloud string) bool {
	return slices.ContainsFunc(schema.ProviderValues, func(v schema.ProviderValue) bool {
		isKey := v.Role == schema.Credential && v.Cloud == cloud
		return isKey && secret.Masked(s.Settings.Get(v.Path()...).Str())
	})
}

// choosesProvider reports whether the source says where requests go, and can get them accepted there.
func (s Source) choosesProvider() bool {
	return slices.ContainsFunc(schema.ProviderValues, func(v schema.ProviderValue) bool {
		chooses := v.Role == schema.Address || v.Role == schema.Cloud
		return chooses && s.gives(v) && !s.hasMaskedKey(v.Cloud)
	})
}
