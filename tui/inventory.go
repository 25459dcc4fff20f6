package tui

import (
	"ccdial/config/schema"
	"ccdial/tui/inventory"
	"ccdial/tui/settings"
)

func (a *app) addInstructionsPage() {
	memory := inventory.NewMemory(a.ws)
	a.onStart(memory.Start)
	a.addRow(settings.Row{
		Pane:    schema.Memory,
		Heading: schema.InstructionsHeading,
		Label:   "Instruction files",
		Help:    "CLAUDE.md files, their imports and rules, in the order in which the model gets them.",
		Value:   memory.Summary,
		Details: memory.Files,
		Open:    memory.Page,
	})
}
