package doctor

import (
	"strings"

	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/shell"
)

// officialMarketplace is the one that Claude Code adds by itself.
const officialMarketplace = "claude-plugins-official"

// judgePlugin words a fault of a plugin that is enabled, or of one of its own files.
func (f *itemFault) judgePlugin() bool {
	plugin := f.item.PluginInfo
	f.Message = "plugin " + human.Brief(plugin.ID) + ": " + f.Message
	f.cause += " " + f.about.Subject
	if !plugin.Loads() {
		f.Loses = "nothing that the plugin brings is there"
	}
	if f.in.kind == settingsFile {
		f.Effect = NeverMatches
		f.Path = []string{items.EnabledPluginsKey, plugin.ID}
		f.offset += max(strings.Index(f.in.lineAt(f.offset), jsonedit.Quote(plugin.ID)), 0)
	}
	// A repository may name plugins for those who want them, and Claude Code offers to install these.
	isOffer := f.in.file.Scope == schema.Project
	market := plugin.Marketplace()
	switch f.about.Reason {
	case items.UnknownMarketplace:
		f.Fix = "add the marketplace, or delete this line"
		declared := items.DeclaredSource(f.in.Config, market)
		f.note = isOffer || declared != nil || market == officialMarketplace
		if path := items.LocalPath(declared); path != "" && !f.in.Planned.Exists(path) {
			f.Message += ", and " + f.in.Short(path) + " does not exist"
			f.Fix = "put the marketplace there, or correct its path in extraKnownMarketplaces"
			f.note = isOffer
		}
	case items.NotInstalled, items.PluginGone:
		f.suggest("run", "ccdial plugins install "+shell.Quote(plugin.ID))
		f.note = isOffer && f.about.Reason == items.NotInstalled
	case items.MarketplaceUnreadable:
		f.suggest("run", "claude plugin marketplace update "+shell.Quote(market))
	case items.Delisted:
		f.Fix = "correct the name, update the marketplace, or delete this line"
	case items.MarketplaceForbidden:
		f.Fix = "turn the plugin off, or have an administrator change the policy"
	case items.MissingDependency:
		f.Fix = "install and enable " + human.Brief(f.about.Subject)
	case items.BrokenRecord:
		f.Fix = "mend the file, and " + saveAsPlainText
	case items.NeedsTrust:
		f.Fix = "trust the folder when Claude Code asks"
		f.note = true
	default:
		f.judgePluginFile()
	}
	return true
}

// judgePluginFile offers a repair only in a skills folder. An installed copy is its author's to mend.
func (f *itemFault) judgePluginFile() {
	plugin := f.item.PluginInfo
	if plugin.Marketplace() != items.InSkillsFolder {
		f.Fix = "update the plugin, or tell its author"
		f.note = plugin.Loads()
		return
	}
	if f.about.Reason == items.WrongEncoding {
		f.Fix = saveAsPlainText
	}
	if f.about.Meant == "" {
		return
	}
	f.Fix = "write " + human.Brief(jsonedit.Quote(f.about.Meant))
	f.repair = f.replacingWord(jsonedit.Quote(f.about.Subject), jsonedit.Quote(f.about.Meant))
	if f.repair != nil {
		f.repair.grants = []string{"the plugin " + human.Brief(plugin.ID) + ", with all that it runs"}
	}
}

// checkPluginScripts reports the hooks of plugins whose scripts cannot run. Unless one guards or
// blocks, it is a note: that is for its author to mend.
func (s *survey) checkPluginScripts() {
	folders := map[string]string{}
	for _, plugin := range s.plugins().All {
		folders[plugin.ID] = plugin.Dir
	}
	for _, item := range s.inventory().Of(items.PluginHook) {
		if !item.Loads() {
			continue
		}
		group := item.Hook.Group.With(jsonedit.NewArray(item.Hook.Handler), "hooks")
		hook := s.examOfHooks(item.Path, jsonedit.NewObject().With(jsonedit.NewArray(group), item.Hook.Event))
		hook.pluginRoot = folders[item.Plugin]
		hook.checkScripts()
		for _, f := range hook.found {
			f.Message = "plugin " + human.Brief(item.Plugin) + ": " + f.Message
			f.note = f.note || (!f.Protection && !f.Blocks)
			if f.Command == "" {
				f.Fix = "update the plugin, turn it off, or " + f.Fix
			}
			s.addInItem(item, item.Hook.Handler.Doc.Text, f)
		}
	}
}
