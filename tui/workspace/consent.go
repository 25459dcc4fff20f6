package workspace

import (
	"errors"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/safefile"
	"ccdial/tui/widget"
)

// What takes a yes.
const (
	stakesOfAnySave  = schema.Grants | schema.Protects | schema.Deletes
	stakesOfKeyPress = stakesOfAnySave | schema.Runs | schema.Sends
)

// ErrDeclined is the outcome of a save to which the user has said no.
var ErrDeclined = errors.New("nothing was saved")

// A consentError stops a save until the user has agreed to its consequences.
type consentError struct{ consequences []schema.Consequence }

func (e *consentError) Error() string {
	return "not saved without a yes: it " + config.DescribeConsequence(e.consequences[0])
}

// approver returns the check that the store makes under its lock, so on what is really written.
func (s save) approver(writer store.Store) func(store.Result) error {
	return func(result store.Result) error {
		agreed := make(map[string]bool, len(s.agreed))
		for _, q := range s.agreed {
			agreed[identity(q)] = true
		}
		var open []schema.Consequence
		for _, q := range writer.Consequences(result) {
			if q.Stake&s.stakes != 0 && !agreed[identity(q)] {
				open = append(open, q)
			}
		}
		if open != nil {
			return &consentError{open}
		}
		return nil
	}
}

// identity tells consequences apart, also where their words are the same once secrets are masked.
func identity(q schema.Consequence) string {
	return config.DescribeConsequence(q) + "\x00" + q.Value.String()
}

// A waitingSave is a question that holds a change back, so that quitting asks first.
type waitingSave struct{ widget.Dialog }

func (waitingSave) Unsaved() bool { return true }

// questionAbout returns the dialog whose yes would let a refused save through, or nil.
func (w *Workspace) questionAbout(a *attempt) widget.Dialog {
	if refusal, ok := errors.AsType[*consentError](a.err); ok {
		return w.askToAgree(a.save, refusal.consequences)
	}
	if question, ok := errors.AsType[*undoQuestion](a.err); ok {
		return w.askToUndo(a.save, question)
	}
	if exposure, ok := errors.AsType[*store.ExposureError](a.err); ok {
		return w.askToShare(a.save, exposure)
	}
	link, isLink := errors.AsType[*safefile.SymlinkError](a.err)
	file, isFile := errors.AsType[*safefile.Error](a.err)
	if isLink && isFile && file.Path == w.Config.UserFile().Path {
		return w.askToFollow(a, link.Target)
	}
	return nil
}

func (s save) decline() { s.done(store.Result{}, ErrDeclined) }

func (w *Workspace) askToAgree(s save, consequences []schema.Consequence) widget.Dialog {
	dialog := &widget.Confirm{Heading: "Make this change?", Yes: "Save", OnNo: s.decline}
	if slices.ContainsFunc(consequences, schema.Consequence.Loosens) {
		dialog.Heading = "Loosen permissions?"
		dialog.Yes = "Loosen"
	}
	dialog.Body = consentLines(w.Config.Catalogue, consequences)
	inUserFile := func(q schema.Consequence) bool {
		return q.Stake == schema.Grants && q.Value != nil && q.Value.Position().File == w.Config.UserFile().Path
	}
	if slices.ContainsFunc(consequences, inUserFile) {
		dialog.Body = append(dialog.Body, rich.Line{rich.Muted("In the User file, that holds for every project.")})
	}
	dialog.OnYes = func() {
		s.agreed = slices.Concat(s.agreed, consequences)
		w.enqueue(s)
	}
	return dialog
}

func (w *Workspace) askToShare(s save, exposure *store.ExposureError) widget.Dialog {
	return &widget.Confirm{
		Heading: "Share a secret?",
		Body: []rich.Line{
			rich.Warning(rich.Capitalize(w.Config.Shorten(exposure)) + "."),
			{rich.Plain("The Local file stays private.")},
		},
		Yes:  "Save anyway",
		OnNo: s.decline,
		OnYes: func() {
			s.shareSecrets = true
			w.enqueue(s)
		},
	}
}

func (w *Workspace) askToFollow(a *attempt, target string) widget.Dialog {
	const (
		once = iota
		always
		cancel
	)
	decline := func() { a.done(a.result, a.err) }
	pick := func(choice int) {
		if choice == cancel {
			decline()
			return
		}
		w.followSymlink = true
		if choice == always {
			path := []string{"editing", "followSymlink"}
			remember := store.Set(w.Config.PreferencesFile(), path, jsonedit.NewBool(true))
			w.Save(a.host, "set "+schema.PathKey(path), []store.Edit{remember}, nil)
		}
		w.enqueue(a.save)
	}
	return &widget.Picker{
		Heading: "The User file is a link",
		Choices: []widget.Choice{
			once:   {Label: "Write through it", Detail: "to " + w.Config.Tilde(target)},
			always: {Label: "Always write through it", Detail: "and do not ask again"},
			cancel: {Label: "Cancel"},
		},
		OnPick:   pick,
		OnCancel: decline,
	}
}
