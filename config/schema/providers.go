package schema

import (
	"net/url"
	"slices"
	"strings"
)

// A ProviderRole is the part that a value plays in reaching a model.
type ProviderRole uint8

const (
	Credential ProviderRole = iota + 1 // it signs requests in, in place of the machine's own sign-in
	Attachment                         // it goes with requests, and may be a secret
	Address                            // it says where they go
	Cloud                              // a switch that sends them to a cloud provider
)

// A ProviderValue is a variable or a setting that decides where requests go, or with what key.
// Claude Code takes an empty one as unset.
type ProviderValue struct {
	Name      string
	Role      ProviderRole
	IsSetting bool   // a helper command, and no variable
	IsSignIn  bool   // a credential that meets a policy on signing in
	Cloud     string // the provider that it is for; "" for Anthropic's API and gateways to it
}

// Path is where a settings file has the value.
func (v ProviderValue) Path() []string {
	if v.IsSetting {
		return []string{v.Name}
	}
	return []string{"env", v.Name}
}

// ProviderValues lists them. Of several clouds that are switched on, the first counts.
var ProviderValues = []ProviderValue{
	{Name: "ANTHROPIC_BASE_URL", Role: Address},
	{Name: "ANTHROPIC_API_KEY", Role: Credential},
	{Name: "ANTHROPIC_AUTH_TOKEN", Role: Credential},
	{Name: "CLAUDE_CODE_OAUTH_TOKEN", Role: Credential, IsSignIn: true},
	{Name: "ANTHROPIC_CUSTOM_HEADERS", Role: Attachment},
	{Name: "apiKeyHelper", Role: Credential, IsSetting: true},
	{Name: "customHeadersHelper", Role: Attachment, IsSetting: true},

	{Name: "CLAUDE_CODE_USE_BEDROCK", Role: Cloud, Cloud: "Bedrock"},
	{Name: "ANTHROPIC_BEDROCK_BASE_URL", Role: Address, Cloud: "Bedrock"},
	{Name: "ANTHROPIC_BEDROCK_MANTLE_BASE_URL", Role: Address, Cloud: "Bedrock"},
	{Name: "AWS_BEARER_TOKEN_BEDROCK", Role: Credential, Cloud: "Bedrock"},
	{Name: "awsCredentialExport", Role: Credential, Cloud: "Bedrock", IsSetting: true},
	{Name: "awsAuthRefresh", Role: Attachment, Cloud: "Bedrock", IsSetting: true},

	{Name: "CLAUDE_CODE_USE_FOUNDRY", Role: Cloud, Cloud: "Foundry"},
	{Name: "ANTHROPIC_FOUNDRY_BASE_URL", Role: Address, Cloud: "Foundry"},
	{Name: "ANTHROPIC_FOUNDRY_RESOURCE", Role: Address, Cloud: "Foundry"},
	{Name: "ANTHROPIC_FOUNDRY_API_KEY", Role: Credential, Cloud: "Foundry"},
	{Name: "ANTHROPIC_FOUNDRY_AUTH_TOKEN", Role: Credential, Cloud: "Foundry"},

	{Name: "CLAUDE_CODE_USE_ANTHROPIC_AWS", Role: Cloud, Cloud: "Anthropic on AWS"},
	{Name: "ANTHROPIC_AWS_BASE_URL", Role: Address, Cloud: "Anthropic on AWS"},
	{Name: "ANTHROPIC_AWS_API_KEY", Role: Credential, Cloud: "Anthropic on AWS"},

	{Name: "CLAUDE_CODE_USE_VERTEX", Role: Cloud, Cloud: "Vertex"},
	{Name: "ANTHROPIC_VERTEX_BASE_URL", Role: Address, Cloud: "Vertex"},
	{Name: "gcpAuthRefresh", Role: Attachment, Cloud: "Vertex", IsSetting: true},
}

// IsProviderValue reports whether a settings file has one of the [ProviderValues] at a path.
func IsProviderValue(path []string) bool {
	return slices.ContainsFunc(ProviderValues, func(v ProviderValue) bool { return slices.Equal(v.Path(), path) })
}

// The names of the providers that are no cloud.
const (
	Anthropic = "Anthropic"
	Gateway   = "gateway"
)

// A Provider is where requests go.
type Provider struct {
	Name string `json:"name"`
	Host string `json:"host,omitempty"` // where an address is given; never with its path or password
}

func (p Provider) String() string { return strings.TrimSpace(p.Name + " " + p.Host) }

// ProviderOf returns the provider that some variables choose.
func ProviderOf(variable func(name string) string) Provider {
	cloud := ""
	for _, v := range ProviderValues {
		if cloud == "" && v.Role == Cloud && IsOn(variable(v.Name)) {
			cloud = v.Cloud
		}
	}
	host := ""
	for _, v := range ProviderValues {
		if host == "" && v.Role == Address && v.Cloud == cloud {
			host = hostOf(variable(v.Name))
		}
	}
	switch {
	case cloud != "":
		return Provider{cloud, host}
	case host == "" || host == "api.anthropic.com":
		return Provider{Name: Anthropic}
	}
	return Provider{Gateway, host}
}

func hostOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		return parsed.Host
	}
	if strings.ContainsAny(address, "@?/") {
		return "at an invalid address" // any part of it may be a password
	}
	return address
}

// IsOn reports whether Claude Code takes a variable's value as true.
func IsOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}
