package schema

import (
	"slices"
	"strings"

	"ccdial/internal/ascii"
	"ccdial/internal/jsonedit"
	"ccdial/internal/semver"
)

// history says when keys came and how they changed, the newest first. Each release that it
// names was measured, or had its types read.
func history() []period {
	return []period{
		{after: "2.1.346", by: "2.1.358", keys: `
		inferenceIdpOidc pluginRedirects sandbox.filesystem.allow sandbox.filesystem.ask
		sandbox.filesystem.deny sandbox.limits sandbox.network.allow
		sandbox.network.allowLocalPorts sandbox.network.ask sandbox.network.covers
		sandbox.network.deny sandbox.network.tlsTerminate.excludeDomains
		sandbox.network.tlsTerminate.extraCaCertPaths sandbox.network.tlsTerminate.onlyWhereNeeded
		sandbox.network.trustGitOverSsh`},
		{after: "2.1.334", by: "2.1.346", keys: `
		customHeadersHelper hooks.Interrupt lockedEffortLevel
		permissions.webFetchAllowRulesSkipAsk sandbox.allowManagedExcludedCommandsOnly
		sandbox.allowNewRepositories sandbox.credentials.preset`},
		{after: "2.1.328", by: "2.1.334", keys: `
		desktopMcpServersListScope downloadsMirrorUrl hooks.PreSkillShellCommand
		modelPricing.overrides.*.cacheWrite1h modelPricing.overrides.*.cacheWrite5m
		modelPricing.overrides.*.longPrompt permissions.workingDirectoriesExclude`},
		{after: "2.1.317", by: "2.1.328", keys: `
		allowNestedModelAccessUnderForceLogin disableReplyCheck disableWindowsBashCommandSplit
		hooks.*[].hooks[mcp_tool].onFailure permissions.denyInsteadOfPrompting`},
		{after: "2.1.287", by: "2.1.317", keys: `
		attributionProject attributionProjectPolicy
		extraKnownMarketplaces.*.pluginDigests hooks.*[].hooks[command].onFailure
		hooks.*[].hooks[http].onFailure idleCompaction modelSettings.*.autoCompactWindow
		permissions.blockReadsExemptPaths permissions.blockWritesOutsideWorkingDirectories
		permissions.workingDirectoriesAsGiven sandbox.allowNestedUserNamespaces sshHostCommands`},
		{after: "2.1.257", by: "2.1.287", keys: `
		allowClaudeInChromeWithManagedMcp allowedProviders appendPlugins availableModelsMatch
		bashEditDiffEnabled bashOutputMaxChars deniedModels gatewayInternalNetworks
		managedMcpServers maxEffortLevel maxProseWidth modelSettings.*.maxEffortLevel
		prependPlugins taskOutputMaxChars`},
		{after: "2.1.221", by: "2.1.257", keys: `
		additionalMarketplaces allowedMarketplaces autoContinueAtUsageLimit crossSessionInbound
		desktopSessionCleanupPeriodDays dialogExpiry disableCommandPluginSources
		hooks.PostModelSwitch hooks.PreModelSwitch keybindingFlavor managedSourcesBehavior
		modelPicker modelPricing modelSettings permissions.blockReadsOutsideWorkingDirectories
		promptCacheTtl sandbox.credentials.awsPairs sandbox.credentials.envVars[].decode
		sandbox.credentials.envVars[].extract sandbox.credentials.envVars[].maskClaims
		sandbox.credentials.envVars[].onExtractNoMatch sandbox.credentials.files[].decode
		sandbox.credentials.files[].maskClaims sandbox.credentials.sigv4 spellcheck
		spinnerTipsOverride.label spinnerTipsOverride.tipsFile subagentPromptCacheTtl
		syncClaudeAiPlugins syncClaudeAiSkills timeFormat timeZone worktree.location`},
		{after: "2.1.198", by: "2.1.221", keys: `
		askUserQuestionTimeout emojiCompletionEnabled feedbackDrafts hooks.DirectoryAdded
		processWrapper sandbox.credentials.allowPlaintextInject
		sandbox.credentials.envVars[].injectHosts sandbox.credentials.files[].extract
		sandbox.credentials.files[].injectHosts sandbox.credentials.files[].maskDuplicates
		sandbox.credentials.files[].onExtractNoMatch sandbox.filesystem.disabled
		sandbox.network.strictAllowlist vimInsertModeRemaps workflowSizeGuideline`},
		{after: "2.1.160", by: "2.1.198", keys: `
		attribution.sessionUrl disableArtifact disableBundledSkills disableClaudeAiConnectors
		disableSideloadFlags enableArtifact enforceAvailableModels fallbackModel
		footerLinksRegexes requiredMaximumVersion requiredMinimumVersion respondToBashCommands
		sandbox.allowAppleEvents sandbox.credentials wheelScrollAccelerationEnabled`},
		{after: "2.1.142", by: "2.1.160", keys: `
		allowAllClaudeAiMcps disableWorkflows enableWorkflows hooks.MessageDisplay
		pluginSuggestionMarketplaces switchModelsOnFlag ultracode workflowKeywordTriggerEnabled
		worktree.bgIsolation`},
		{after: "2.1.126", by: string(HookArguments), keys: `
		claudeMd disableAgentView disableRemoteControl hooks.*[].hooks[command].args
		hooks.*[].hooks[prompt].continueOnBlock parentSettingsBehavior policyHelper
		sandbox.bwrapPath sandbox.network.tlsTerminate sandbox.socatPath worktree.baseRef`},

		{after: "2.1.328", by: string(UserHookBanHolds), values: []valueChange{
			{"disableAllHooks", func(f *Field) { f.Use = 0 }},
		}},
		{after: "2.1.328", by: "2.1.358",
			nullable: `fileCheckpointingEnabled`,
			values:   []valueChange{{"disableDeepLinkRegistration", takeOneSpelling}}},
		{after: "2.1.287", by: "2.1.328",
			keys:    `sandbox.windows`,
			lenient: `subagentStatusLine`,
			values: []valueChange{
				{"enabledMcpjsonServers disabledMcpjsonServers", takeOneSpelling},
				{"sandbox.autoAllowBashIfSandboxed", func(f *Field) { f.Default = "true" }},
			}},
		{after: "2.1.280", by: "2.1.281", values: []valueChange{
			{"attribution", func(f *Field) {
				takeOneSpelling(f)
				f.Type = Object
				f.Help = "How commits and pull requests credit Claude."
			}},
		}},
		{after: "2.1.198", by: string(RepositoryCannotBypass), values: []valueChange{
			{"permissions.defaultMode", func(f *Field) {
				f.Limit = autoModeOfRepository
				f.Help = "The mode that a session starts in. A repository's files cannot choose auto."
			}},
		}},
		{after: "2.1.198", by: "2.1.287",
			keys:     sourceKeys("[url].headersHelper", "[npm].version", "[npm].registry"),
			lenient:  `hooks extraKnownMarketplaces policyHelper spinnerTipsOverride`,
			nullable: `* policyHelper.*`,
			values: []valueChange{
				{"permissions.defaultMode", takeOneSpelling},
				{"permissions.allow[] permissions.ask[] permissions.deny[]", func(f *Field) {
					f.CheckName = prefixMarkLast
				}},
				{sourceKeys("[npm].package"), func(f *Field) { f.Check = packageName }},
				{"spinnerTipsOverride.tips", func(f *Field) {
					f.Required = true
					f.Each.Type = Text
					f.Help = "The texts."
				}},
			}},
		{after: "2.1.198", by: "2.1.221", values: []valueChange{
			{"sandbox.credentials.files[].mode sandbox.credentials.envVars[].mode", func(f *Field) {
				f.Choices = []string{"deny"}
				f.Help = "deny withholds it."
			}},
		}},
		{after: "2.1.126", by: "2.1.198",
			keys: sourceKeys("[github].skipLfs", "[git].skipLfs") + `
			autoMode.classifyAllShell autoMode.hard_deny axScreenReader forceLoginGatewayUrl
			precomputeCompactionEnabled`,
			lenient: `allowedMcpServers deniedMcpServers forceLoginMethod`,
			values: []valueChange{
				{"forceLoginMethod", func(f *Field) { f.Choices = []string{"claudeai", "console"} }},
				{"$schema", func(f *Field) {
					f.Choices = []string{"https://json.schemastore.org/claude-code-settings.json"}
				}},
			}},
	}
}

// sourceKeys returns the keys of some fields of a marketplace's source, wherever one stands.
func sourceKeys(fields ...string) (keys string) {
	for _, field := range fields {
		keys += " extraKnownMarketplaces.*.source" + field + " strictKnownMarketplaces" + field +
			" allowedMarketplaces" + field + " blockedMarketplaces" + field
	}
	return keys
}

// takeOneSpelling leaves it to ccdial to rewrite the other spellings of a value.
func takeOneSpelling(f *Field) {
	f.respell = f.Coerce
	f.Coerce = nil
}

func prefixMarkLast(_ string, v *jsonedit.Value) error {
	isMisplaced := strings.Contains(v.Text, ":*") && !strings.HasSuffix(v.Text, ":*)")
	return unless(!strings.HasPrefix(v.Text, "Bash(") || !isMisplaced, "may have :* only at its end")
}

func packageName(v *jsonedit.Value) error {
	isPlain := ascii.IsName(v.Text, "@/._-") && v.Text == strings.ToLower(v.Text)
	isScoped := strings.HasPrefix(v.Text, "@") && strings.Count(v.Text, "/") == 1
	isName := isScoped || !strings.ContainsAny(v.Text, "@/")
	return unless(isPlain && isName && !strings.Contains(v.Text, ".."), "must be the name of an npm package")
}

func autoModeOfRepository(_ string, v *jsonedit.Value, scope Scope) Cause {
	return personalOnly(v.Text == "auto", v.Text, scope)
}

// formerAliases say what the aliases stood for up to a release, the newest first.
var formerAliases = []struct{ until, alias, model string }{
	{"2.1.328", "default", "opus-5-5"},
	{"2.1.328", "opus", "opus-5-5"},
	{"2.1.328", "sonnet", "sonnet-5-5"},
	{"2.1.287", "fable", "fable-5-1"},
	{"2.1.287", "haiku", "haiku-4-5"},
	{"2.1.198", "default", "opus-4-8"},
	{"2.1.198", "fable", "fable-5"},
	{"2.1.198", "opus", "opus-4-8"},
	{"2.1.198", "sonnet", "sonnet-5"},
	{"2.1.126", "default", "sonnet-4-6"},
	{"2.1.126", "opus", "opus-4-7"},
	{"2.1.126", "sonnet", "sonnet-4-6"},
}

// modelsOf returns the models with the aliases that they had in a release.
func modelsOf(release string) []Model {
	former := slices.Clone(models)
	for _, row := range formerAliases {
		if semver.Compare(release, row.until) > 0 {
			continue
		}
		for i := range former {
			switch m := &former[i]; {
			case row.alias == "default":
				m.Default = m.Name == row.model
			case m.Name == row.model:
				m.Alias = row.alias
			case m.Alias == row.alias:
				m.Alias = ""
			}
		}
	}
	return former
}
