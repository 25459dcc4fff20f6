package extensions

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"ccdial/claude"
	"ccdial/claude/mcp"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/tui/form"
	"ccdial/tui/widget"
)

// showQuestion keeps the oldest open question on screen, and no other.
func (t *MCPTab) showQuestion() {
	open := t.client.Questions.Open()
	if d := t.asking; d != nil && !slices.Contains(open, d.question) {
		t.asking = nil
		if d.host != nil {
			d.host.Close()
		}
		if !d.sending {
			t.host.Warn(d.question.Server + " withdrew its request")
		}
	}
	if len(open) == 0 {
		return
	}
	if t.asking == nil {
		t.asking = newQuestionDialog(t, open[0])
		if !t.visible && t.signIn == nil {
			t.host.Warn(open[0].Server + " asks for input in the MCP tab")
		}
	}
	if t.asking.waiting = len(open) - 1; t.asking.host == nil {
		t.host.Push(t.asking)
	}
}

// A questionDialog holds the draft of an answer, which lives nowhere else.
type questionDialog struct {
	*form.Sheet
	tab      *MCPTab
	question *claude.Question
	waiting  int // questions behind this one

	host    widget.Host // nil while the dialog is off screen
	sending bool
}

func newQuestionDialog(t *MCPTab, question *claude.Question) *questionDialog {
	d := &questionDialog{tab: t, question: question}
	button := func(label string) form.Button {
		return form.Button{Label: label, Submits: label == "Accept", Press: func(answers *jsonedit.Value) { d.send(strings.ToLower(label), answers) }}
	}
	intro := []rich.Line{{rich.Plain(question.Message)}}
	buttons := []form.Button{button("Accept"), button("Decline"), button("Cancel")}

	var fields []mcp.Field
	var unsupported error
	switch question.Mode {
	case "", "form":
		fields, unsupported = mcp.Fields(question)
	case "url":
		intro = append(intro, nil, rich.Line{rich.Accent(question.URL)})
		if unsupported = mcp.CheckLink(question.URL); unsupported == nil {
			address, _ := url.Parse(question.URL)
			intro = append(intro, nil, rich.Line{rich.Muted("This leads to "), rich.Strong(address.Hostname()), rich.Muted(". Accept once you have opened it.")})
		}
	default:
		unsupported = fmt.Errorf("it is of the unknown kind %q", question.Mode)
	}
	if unsupported != nil {
		intro, buttons = append(intro, nil, rich.Warning("This request cannot be accepted: "+unsupported.Error()+".")), buttons[1:]
	}

	var inputs []*form.Input
	for _, field := range fields {
		inputs = append(inputs, inputFor(field))
	}
	d.Sheet = form.NewSheet(intro, inputs, buttons...)
	return d
}

func inputFor(field mcp.Field) *form.Input {
	input := &form.Input{Name: field.Name, Label: field.Title, Required: field.Required, Default: field.Default,
		Help: strings.TrimSpace(rich.Capitalize(field.Hint()) + ". " + field.Description), Parse: field.Parse, Check: field.Check}
	switch field.Kind {
	case mcp.Boolean:
		input.Control = form.YesNo
	case mcp.OneOf:
		input.Control = form.PickOne
	case mcp.ManyOf:
		input.Control = form.PickMany
	}
	for _, choice := range field.Choices {
		input.Values, input.Titles = append(input.Values, choice.Value), append(input.Titles, choice.Title)
	}
	return input
}

func (d *questionDialog) Title() string { return d.question.Server + " asks" }

func (d *questionDialog) Start(host widget.Host) { d.host = host }

// Closed brings the dialog back, with its draft, if it went with a page below it.
func (d *questionDialog) Closed() {
	d.host = nil
	d.tab.host.Post(d.tab.showQuestion)
}

func (d *questionDialog) Badge() string {
	if d.waiting == 0 {
		return ""
	}
	return fmt.Sprintf("%d more waiting", d.waiting)
}

func (d *questionDialog) Keys() []widget.Binding {
	if d.sending {
		return []widget.Binding{widget.Typing(func(string) {}), widget.Key("enter esc tab shift+tab", "", nil)}
	}
	keys := append(d.Sheet.Keys(), widget.Key("esc", "cancel", func() { d.send("cancel", nil) }))
	if d.question.Mode == "url" {
		return append(d.tab.linkKeys("o", "c", d.question.URL), keys...)
	}
	return keys
}

func (d *questionDialog) send(action string, answers *jsonedit.Value) {
	answer := claude.Answer{Action: action}
	if d.question.Mode != "url" {
		answer.Content = []byte(answers.String())
	}
	d.sending, d.Remark = true, rich.Line{rich.Muted("Sending…")}
	widget.Go(d.tab.host, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, d.tab.client.Questions.Answer(ctx, d.question, answer)
	}, func(_ struct{}, err error) {
		if err != nil {
			d.sending, d.Remark = false, rich.Failure("Not sent: "+err.Error())
		}
		if errors.Is(err, claude.ErrWithdrawn) {
			d.tab.host.Warn(d.question.Server + " withdrew its request before the answer was sent")
		}
		d.tab.showQuestion()
	})
}
