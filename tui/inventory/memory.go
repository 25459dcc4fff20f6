package inventory

import (
	"context"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A Memory describes the instruction files for the Memory pane. It reads them when it is first
// asked after a change to the settings, and answers with what it has until then.
type Memory struct {
	ws     *workspace.Workspace
	host   widget.Host
	asked  *config.Config
	latest widget.Loader[report.Context]
}

// NewMemory returns one that does nothing until it is started.
func NewMemory(ws *workspace.Workspace) *Memory { return &Memory{ws: ws} }

// Start takes a host that lasts as long as the screen.
func (m *Memory) Start(host widget.Host) { m.host = host }

// Page opens the list of the files, in which they may be edited.
func (m *Memory) Page() widget.View {
	m.asked = nil
	return NewInstructions(m.ws)
}

func (m *Memory) section() (section report.ContextSection, isRead bool) {
	if settings := m.ws.Config; settings != m.asked {
		m.asked = settings
		m.latest.Load(m.host, func(context.Context) (report.Context, error) {
			return report.ReadContext(settings, nil, report.Masked), nil
		}, nil)
	}
	if sections := m.latest.Value.Sections(); len(sections) > 0 && sections[0].Kind == items.Memory {
		section = sections[0]
	}
	return section, m.latest.Loaded
}

// Summary is the value of the pane's row.
func (m *Memory) Summary() string {
	switch section, isRead := m.section(); {
	case !isRead:
		return ""
	case section.Items == nil:
		return "None"
	default:
		return m.latest.Value.Summary(section)
	}
}

// Files lists them for the row's details.
func (m *Memory) Files() []rich.Line {
	section, _ := m.section()
	shown, _ := m.latest.Value.Fold(section)
	largest := m.latest.Value.Largest()
	var rows []rich.Line
	for _, item := range shown {
		rows = append(rows, rich.Row(m.latest.Value.Cells(item, largest)[:3]...))
	}
	return rows
}
