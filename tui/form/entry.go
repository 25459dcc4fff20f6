package form

import (
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/tui/widget"
)

// An Entry is a [widget.Dialog] that asks for all the fields of one thing, such as a rule or a server.
type Entry struct {
	Heading string
	Verb    string      // what handing it in does: "add"
	Intro   []rich.Line // optional
	Object  *schema.Field
	Answers *jsonedit.Value // to start from, one for each field

	// Accept gets valid answers. It calls done, at once or later: with nil to close the dialog, or with
	// an error to show beside the kept answers.
	Accept func(answers *jsonedit.Value, done func(error))

	*Dialog
	host widget.Host
	busy bool
}

func (e *Entry) Title() string { return e.Heading }

// Unsaved reports whether there are answers that are not on their way to the owner.
func (e *Entry) Unsaved() bool { return !e.busy && e.Changed() }

func (e *Entry) Start(host widget.Host) {
	e.host = host
	e.Dialog = NewDialog(e.Intro, e.Object, e.Answers,
		Button{Label: rich.Capitalize(e.Verb), Submits: true, Press: e.accept},
		Button{Label: "Cancel", Press: func(*jsonedit.Value) { host.Leave() }})
}

func (e *Entry) Keys() []widget.Binding {
	cancel := widget.Key("esc", "cancel", e.host.Leave)
	if e.busy {
		return append(widget.IgnoreInput("enter"), cancel)
	}
	noOmitting := widget.Key("ctrl+o", "", nil)
	own := []widget.Binding{e.Submit("ctrl+s", e.Verb), noOmitting, cancel}
	return append(own, e.Dialog.Keys()...)
}

func (e *Entry) accept(answers *jsonedit.Value) {
	e.busy = true
	e.Remark = rich.Line{rich.Muted("Working…")}
	e.Accept(answers, func(err error) {
		e.busy = false
		switch {
		case err == nil:
			e.host.Close()
		case e.host.Leaving():
			e.host.Fail(err) // or the user would miss it
		default:
			e.Remark = rich.Failure(rich.Capitalize(err.Error()))
		}
	})
}
