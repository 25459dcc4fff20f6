package schema

import (
	"slices"
	"strings"
)

// A Variable is an environment variable that means something to Claude Code, or to what it starts.
// Those that beat a setting are named by that setting's [Field].
type Variable struct {
	Name  string // a * at its start or its end stands for any text
	Stake Stake  // of setting it; 0 for one that only tunes
	// Personal means that a repository's files cannot set it.
	Personal bool
	// SetBySession means that Claude Code sets it, whatever any file says.
	SetBySession bool
	// InCommands says what Claude's commands get in place of its value, or is "" if they get that.
	InCommands string
	// IsNumber means that it holds a count or milliseconds, with no unit.
	IsNumber bool
	// StopsHooks means that, while it is on, only managed hooks run.
	StopsHooks bool
	// Cost says how it raises the bill while it is on, or is "".
	Cost string
	// NamesModel means that it has its Cost only if it names a dearer model than the session's.
	NamesModel bool
}

// ShellPrefix names the program that is handed each shell command, a hook's too, to run or not.
const ShellPrefix = "CLAUDE_CODE_SHELL_PREFIX"

// withheldFromHeaders are the credentials that were seen to stay out of an HTTP hook's headers,
// even if its allowedEnvVars names them.
var withheldFromHeaders = []string{
	"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS", "ANTHROPIC_FOUNDRY_API_KEY",
	"CLAUDE_CODE_OAUTH_TOKEN", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK",
	"GOOGLE_APPLICATION_CREDENTIALS", "AZURE_CLIENT_SECRET", "OTEL_EXPORTER_OTLP_HEADERS",
	"ACTIONS_ID_TOKEN_REQUEST_TOKEN", "NPM_TOKEN", "SSH_SIGNING_KEY",
}

// WithheldFromHeaders reports whether a variable is empty in the headers of every HTTP hook.
func WithheldFromHeaders(name string) bool { return slices.Contains(withheldFromHeaders, name) }

// Variable returns the first entry that fits a name. Without one, the stake is [Unknown].
func (c *Catalogue) Variable(name string) Variable { return findVariable(c.Variables, name) }

func findVariable(variables []Variable, name string) Variable {
	for _, v := range variables {
		if v.fits(name) {
			return v
		}
	}
	if slices.Contains(everydayVariables, name) {
		return Variable{Name: name}
	}
	return Variable{Name: name, Stake: Unknown}
}

// everydayVariables are not Claude Code's, and only tune the programs that read them.
var everydayVariables = []string{
	"NODE_ENV", "APP_ENV", "RAILS_ENV", "RACK_ENV", "MIX_ENV", "FLASK_ENV", "DEBUG", "LOG_LEVEL", "PORT",
	"LC_ALL", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE", "PYTHONUTF8", "RUST_BACKTRACE", "RUST_LOG",
	"CARGO_TERM_COLOR", "DO_NOT_TRACK", "NEXT_TELEMETRY_DISABLED",
}

func (v Variable) fits(name string) bool {
	if start, ok := strings.CutSuffix(v.Name, "*"); ok {
		return strings.HasPrefix(name, start)
	}
	if end, ok := strings.CutPrefix(v.Name, "*"); ok {
		return strings.HasSuffix(name, end)
	}
	return name == v.Name
}

const paysInFull = " pays the full price for its whole context, with no cache"

var variables = []Variable{
	{Name: "CLAUDE_CODE_REMOTE", SetBySession: true},
	{Name: "CLAUDE_CODE_SESSION_ID", SetBySession: true},
	{Name: "CLAUDE_CODE_ACCOUNT_UUID", SetBySession: true},
	{Name: "CLAUDE_PROJECT_DIR", SetBySession: true},

	{Name: "HOME", Personal: true, Stake: Runs},
	{Name: "USERPROFILE", Personal: true, Stake: Runs},
	{Name: "APPDATA", Personal: true, Stake: Runs},
	{Name: "XDG_*", Personal: true, Stake: Runs},
	{Name: "CLAUDE_CONFIG_DIR", Personal: true, Stake: Runs},
	{Name: "CLAUDE_CODE_PLUGIN_CACHE_DIR", Personal: true, Stake: Runs},
	{Name: "CLAUDE_CODE_PLUGIN_SEED_DIR", Personal: true, Stake: Runs},
	{Name: "CLAUDE_CODE_PROCESS_WRAPPER", Personal: true, Stake: Runs},
	{Name: "FORCE_AUTOUPDATE_PLUGINS", Personal: true, Stake: Runs},
	{Name: "CLAUDE_CODE_SYNC_SKILLS", Personal: true, Stake: Runs},
	{Name: "CCR_FORCE_BUNDLE", Personal: true, Stake: Sends},
	{Name: "CLAUDE_CODE_ENABLE_TELEMETRY", Personal: true, Stake: Sends},
	{Name: "CLAUDE_CODE_OAUTH_REFRESH_TOKEN", Personal: true, Stake: Sends},
	{Name: "CLAUDE_CODE_OAUTH_SCOPES", Personal: true, Stake: Sends},
	{Name: "CLAUDE_CODE_SAFE_MODE", Personal: true, Stake: Grants, StopsHooks: true},
	{Name: "CLAUDE_CODE_SIMPLE", Personal: true, Stake: Grants, StopsHooks: true},
	{Name: "CLAUDE_CODE_DISABLE_POLICY_SKILLS", Personal: true, Stake: Unknown},
	{Name: "TMPDIR", Personal: true, Stake: Unknown},
	{Name: "TMP", Personal: true, Stake: Unknown},
	{Name: "TEMP", Personal: true, Stake: Unknown},
	{Name: "CLAUDE_CODE_TMPDIR", Personal: true, Stake: Unknown},
	{Name: "CLAUDE_CODE_DEBUG_LOGS_DIR", Personal: true, Stake: Unknown},
	{Name: "CLAUDE_AFK_*", Personal: true},
	{Name: "CLAUDE_AX_*", Personal: true},
	{Name: "CLAUDE_CODE_DISABLE_ATTACHMENTS", Personal: true},
	{Name: "CLAUDE_CODE_USER_DIALOG_TIMEOUT_MS", Personal: true},

	{Name: "PATH", Stake: Runs},
	{Name: "BASH_ENV", Stake: Runs},
	{Name: "ENV", Stake: Runs},
	{Name: "ZDOTDIR", Stake: Runs},
	{Name: "SHELL", Stake: Runs},
	{Name: "EDITOR", Stake: Runs},
	{Name: "VISUAL", Stake: Runs},
	{Name: "NODE_OPTIONS", Stake: Runs},
	{Name: "PYTHONPATH", Stake: Runs},
	{Name: "LD_PRELOAD", Stake: Runs},
	{Name: "LD_LIBRARY_PATH", Stake: Runs},
	{Name: "DYLD_*", Stake: Runs},
	{Name: "GIT_CONFIG_*", Stake: Runs},
	{Name: "GIT_SSH_COMMAND", Stake: Runs},
	{Name: "CLAUDE_ENV_FILE", Stake: Runs},
	{Name: "CLAUDE_CODE_SHELL", Stake: Runs},
	{Name: ShellPrefix, Stake: Runs},
	{Name: "CLAUDE_CODE_ENABLE_PROXY_AUTH_HELPER", Stake: Runs},

	{Name: "ANTHROPIC_BASE_URL", Stake: Sends},
	{Name: "*_BASE_URL", Stake: Sends},
	{Name: "*_PROXY", Stake: Sends},
	{Name: "*_proxy", Stake: Sends},
	{Name: "CLAUDE_CODE_USE_BEDROCK", Stake: Sends},
	{Name: "CLAUDE_CODE_USE_VERTEX", Stake: Sends},
	{Name: "CLAUDE_CODE_USE_FOUNDRY", Stake: Sends},
	{Name: "OTEL_EXPORTER_*", Stake: Sends, InCommands: "it is unset"},
	{Name: "NODE_EXTRA_CA_CERTS", Stake: Sends},
	{Name: "NODE_TLS_REJECT_UNAUTHORIZED", Stake: Sends},

	{Name: "ANTHROPIC_API_KEY", Stake: Unknown},
	{Name: "ANTHROPIC_AUTH_TOKEN", Stake: Unknown},
	{Name: "DISABLE_AUTOUPDATER", Stake: Unknown},
	{Name: "OTEL_*", Stake: Unknown, InCommands: "it is unset"},
	{Name: "GIT_EDITOR", Stake: Unknown, InCommands: "it is always \"true\""},

	{Name: "DISABLE_PROMPT_CACHING", Stake: Unknown, Cost: "each request" + paysInFull},
	{Name: "DISABLE_PROMPT_CACHING_HAIKU", Stake: Unknown, Cost: "each request to Haiku" + paysInFull},
	{Name: "DISABLE_PROMPT_CACHING_SONNET", Stake: Unknown, Cost: "each request to Sonnet" + paysInFull},
	{Name: "DISABLE_PROMPT_CACHING_OPUS", Stake: Unknown, Cost: "each request to Opus" + paysInFull},
	{Name: "DISABLE_PROMPT_CACHING_FABLE", Stake: Unknown, Cost: "each request to Fable" + paysInFull},
	{
		Name: "CLAUDE_CODE_SUBAGENT_MODEL", NamesModel: true,
		Cost: "subagents run on a dearer model than the session",
	},

	{Name: "TZ"},
	{Name: "LANG"},
	{Name: "NO_COLOR"},
	{Name: "FORCE_COLOR"},
	{Name: "CI"},
	{Name: "DISABLE_TELEMETRY"},
	{Name: "DISABLE_ERROR_REPORTING"},
	{Name: "ANTHROPIC_MODEL"},
	{Name: "API_TIMEOUT_MS", IsNumber: true},
	{Name: "BASH_DEFAULT_TIMEOUT_MS", IsNumber: true},
	{Name: "BASH_MAX_OUTPUT_LENGTH", IsNumber: true},
	{Name: "BASH_MAX_TIMEOUT_MS", IsNumber: true},
	{Name: "CLAUDE_CODE_MAX_OUTPUT_TOKENS", IsNumber: true},
	{Name: "MAX_MCP_OUTPUT_TOKENS", IsNumber: true},
	{Name: "MAX_THINKING_TOKENS", IsNumber: true},
	{Name: "MCP_TIMEOUT", IsNumber: true},
	{Name: "MCP_TOOL_TIMEOUT", IsNumber: true},
	{Name: "*_MODEL"},
	{Name: "*_TOKENS"},
	{Name: "*_MS"},
}
