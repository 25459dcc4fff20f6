package extensions

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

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
	t.asking.waiting = len(open) - 1
	if t.asking.host == nil {
		t.host.Push(t.asking)
	}
}

// A questionDialog holds the draft of an answer, which lives nowhere else.
type questionDialog struct {
	*form.Dialog
	tab      *MCPTab
	question *claude.Question
	waiting  int // questions behind this one

	host    widget.Host // nil while the dialog is off screen
	sending bool
}

func newQuestionDialog(t *MCPTab, question *claude.Question) *questionDialog {
	d := &questionDialog{tab: t, question: question}
	intro := []rich.Line{{rich.Plain(question.Message)}}

	var asked mcp.Form
	var unsupported error
	switch question.Mode {
	case "", "form":
		asked, unsupported = mcp.ReadForm(question)
	case "url":
		intro = append(intro, nil, rich.Line{rich.Accent(question.URL)}.Reveal()) // it only works whole
		unsupported = mcp.CheckLink(question.URL)
		if unsupported == nil {
			address, _ := url.Parse(question.URL)
			intro = append(intro, nil, rich.Line{
				rich.Muted("This leads to "),
				rich.Strong(address.Hostname()),
				rich.Muted(". Accept once you have opened it."),
			})
		}
	default:
		unsupported = fmt.Errorf("it is of the unknown kind %q", question.Mode)
	}

	sends := func(action string) func(*jsonedit.Value) {
		return func(answers *jsonedit.Value) { d.send(action, answers) }
	}
	buttons := []form.Button{
		{Label: "Accept", Submits: true, Press: sends("accept")},
		{Label: "Decline", Press: sends("decline")},
		{Label: "Cancel", Press: sends("cancel")},
	}
	if unsupported != nil {
		refusal := rich.Warning("This request cannot be accepted: " + unsupported.Error() + ".")
		intro = append(intro, nil, refusal)
		buttons = buttons[1:]
	}
	d.Dialog = form.NewDialog(intro, &asked.Object, asked.Defaults, buttons...)
	return d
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
		return widget.IgnoreInput("enter esc tab shift+tab")
	}
	keys := append(d.Dialog.Keys(), widget.Key("esc", "cancel", func() { d.send("cancel", nil) }))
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
	d.sending = true
	d.Remark = rich.Line{rich.Muted("Sending…")}
	widget.Go(d.tab.host, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, d.tab.client.Questions.Answer(ctx, d.question, answer)
	}, func(_ struct{}, err error) {
		if err != nil {
			d.sending = false
			d.Remark = rich.Failure("Not sent: " + err.Error())
		}
		if errors.Is(err, claude.ErrWithdrawn) {
			d.tab.host.Warn(d.question.Server + " withdrew its request before the answer was sent")
		}
		d.tab.showQuestion()
	})
}
