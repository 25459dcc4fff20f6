package schema

// KeyContexts returns the places in Claude Code's screen that keybindings.json can name.
func (c *Catalogue) KeyContexts() []string { return keyContexts }

// KeyActions returns what keybindings.json can bind a key to, besides command:NAME.
func (c *Catalogue) KeyActions() []string { return keyActions }

var keyContexts = []string{
	"Global", "Chat", "Autocomplete", "Confirmation", "HeldMessage", "PermissionPrompt", "Help",
	"ProactivityMenu", "Transcript", "HistorySearch", "Task", "ThemePicker", "Settings", "Tabs",
	"Attachments", "Footer", "AbovePrompt", "AbovePromptInput", "AbovePromptSelect", "Pane",
	"PaneField", "MessageSelector", "DiffDialog", "DiffPanel", "FeedbackSurvey", "SessionTabs",
	"ModelPicker", "EffortSlider", "Select", "Plugin", "Scroll", "Agents", "VoiceCall",
}

var keyActions = []string{
	"abovePrompt:focus", "abovePrompt:highlightNext", "abovePrompt:highlightPrevious",
	"abovePrompt:leave", "abovePrompt:next", "abovePrompt:press", "abovePrompt:previous",
	"abovePrompt:toggle", "agents:find", "agents:nextGroup", "agents:previousGroup",
	"agents:rename", "agents:setGroup", "agents:switchView", "agents:togglePin",
	"app:closeSession", "app:cycleDiffBase", "app:diffFileListDown", "app:diffFileListUp",
	"app:exit", "app:interrupt", "app:openArtifact", "app:redraw", "app:toggleBrief",
	"app:toggleDiffNoiseFilter", "app:toggleDiffPreSession", "app:toggleReplTab",
	"app:toggleTerminal", "app:toggleTodos", "app:toggleTranscript", "attachments:exit",
	"attachments:next", "attachments:previous", "attachments:remove", "autocomplete:accept",
	"autocomplete:dismiss", "autocomplete:next", "autocomplete:previous", "chat:attentionDown",
	"chat:attentionUp", "chat:cancel", "chat:clearInput", "chat:clearScreen", "chat:cycleMode",
	"chat:cycleProactivity", "chat:decreaseEffort", "chat:defaultToNewerModel",
	"chat:externalEditor", "chat:fastMode", "chat:imagePaste", "chat:increaseEffort",
	"chat:killAgents", "chat:modelPicker", "chat:newline", "chat:queueSubmit",
	"chat:reviewOffer", "chat:sendNow", "chat:stash", "chat:submit", "chat:thinkingToggle",
	"chat:undo", "chat:workflowKeywordToggle", "confirm:cycleMode", "confirm:next",
	"confirm:nextField", "confirm:no", "confirm:previous", "confirm:previousField",
	"confirm:toggle", "confirm:yes", "diff:back", "diff:dismiss", "diff:nextFile",
	"diff:nextSource", "diff:previousFile", "diff:previousSource", "editor:toggle",
	"effortSlider:adaptive", "effortSlider:decreaseEffort", "effortSlider:increaseEffort",
	"effortSlider:thisSessionOnly", "effortSlider:toggleUltracode", "feedbackSurvey:bad",
	"feedbackSurvey:fine", "feedbackSurvey:good", "footer:clearSelection", "footer:close",
	"footer:dismiss", "footer:down", "footer:next", "footer:openSelected", "footer:previous",
	"footer:up", "heldMessage:alwaysDeliver", "help:dismiss", "history:next",
	"history:previous", "history:search", "historySearch:accept", "historySearch:cancel",
	"historySearch:cycleScope", "historySearch:execute", "historySearch:next",
	"modelPicker:decreaseEffort", "modelPicker:increaseEffort", "modelPicker:thisSessionOnly",
	"pane:bottom", "pane:close", "pane:grow", "pane:next", "pane:pageDown", "pane:pageUp",
	"pane:previous", "pane:scrollDown", "pane:scrollUp", "pane:shrink", "pane:top",
	"permission:toggleDebug", "permissionPrompt:allowBlocked",
	"permissionPrompt:allowBlockedOnce", "permissionPrompt:denyBlocked",
	"permissionPrompt:reportUnwanted", "plugin:cycleMarketplace", "plugin:favorite",
	"plugin:install", "plugin:toggle", "proactivityMenu:nextMode",
	"proactivityMenu:previousMode", "scroll:bottom", "scroll:fullPageDown", "scroll:fullPageUp",
	"scroll:halfPageDown", "scroll:halfPageUp", "scroll:lineDown", "scroll:lineUp",
	"scroll:pageDown", "scroll:pageUp", "scroll:top", "select:accept", "select:cancel",
	"select:first", "select:last", "select:next", "select:pageDown", "select:pageUp",
	"select:previous", "selection:clear", "selection:copy", "selection:extendDown",
	"selection:extendLeft", "selection:extendLineEnd", "selection:extendLineStart",
	"selection:extendRight", "selection:extendUp", "selection:openLink", "settings:fixUsage",
	"settings:periodDay", "settings:periodWeek", "settings:retry", "settings:search",
	"settings:sortByTokens", "strip:jump1", "strip:jump2", "strip:jump3", "strip:jump4",
	"strip:jump5", "strip:jump6", "strip:jump7", "strip:jump8", "strip:jump9", "strip:new",
	"strip:next", "strip:previous", "strip:tabNext", "strip:tabPrevious", "strip:toggle",
	"strip:viewAll", "tabs:next", "tabs:previous", "task:background", "theme:editCustom",
	"theme:toggleSyntaxHighlighting", "transcript:exit", "transcript:toggleShowAll",
	"voice:callHangUp", "voice:callMute", "voice:pushToTalk",
}
