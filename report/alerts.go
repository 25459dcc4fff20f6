package report

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/notify"
)

// An AlertTest is a sample alert, with how it went and what is in the way of real ones.
type AlertTest struct {
	Sent     bool          `json:"sent"`
	SentBy   []string      `json:"sentBy"` // the route, the webhook and the command, as far as they took it
	Method   notify.Method `json:"method"`
	Terminal string        `json:"terminal"`
	Route    string        `json:"route"`
	Focus    notify.Focus  `json:"focus"`
	Sequence string        `json:"sequence"`
	Facts    []AlertFact   `json:"facts"`

	Problem error `json:"-"` // why nothing was sent, or why it was not forwarded

	desktopFailure error
}

// An AlertFact is one line of the explanation of a route.
type AlertFact struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

// A SampleAlert is an alert that has been sent as a test.
type SampleAlert struct {
	Notifier *notify.Notifier
	Site     notify.Site
	Delivery notify.Delivery

	NoTerminal bool // there was nowhere to write the sequence
}

// NewAlertTest explains a sample. The obstacles are what keeps the hooks from running.
func NewAlertTest(settings *config.Config, sample SampleAlert, obstacles []string) AlertTest {
	n := sample.Notifier
	site := sample.Site
	delivery := sample.Delivery
	route := site.Route(n.Settings.Method, n.Settings.Channels[notify.InputNeeded].Sound)
	protocol := route.String()
	if route.Detour != "" {
		protocol += " (" + route.Detour + ")"
	}
	facts := []AlertFact{
		{"Method", string(n.Settings.Method)},
		{"Terminal", describeTerminal(site)},
		{"Protocol", protocol},
		{"Focus", describeFocus(n.Settings, site, route)},
	}
	for _, permission := range route.Permissions(runtime.GOOS, site.Terminal) {
		facts = append(facts, AlertFact{"Needs", permission})
	}
	if quiet := n.Settings.QuietHours; quiet.Contains(n.Now()) {
		text := "it is within " + quiet.String() + ", so only critical alerts go out"
		facts = append(facts, AlertFact{"Quiet", text})
	}
	if problem := settings.Preferences().Problem(); problem != nil {
		obstacles = append(obstacles, "the default preferences apply: "+settings.Shorten(problem))
	}
	for _, obstacle := range slices.Concat(obstacles, site.Advice) {
		facts = append(facts, AlertFact{"In the way", obstacle})
	}

	var taken []string
	var refusals []error
	missedTerminal := sample.NoTerminal && delivery.Sequence != "" && !delivery.Route.Desktop
	problem := delivery.Problem()
	if problem == nil && !missedTerminal {
		taken = append(taken, delivery.Route.String())
	}
	for _, result := range delivery.Forwarded {
		if result.Failure == nil {
			taken = append(taken, result.Destination)
		} else {
			refusals = append(refusals, fmt.Errorf("not sent by %s: %w", result.Destination, result.Failure))
		}
	}
	if missedTerminal && len(delivery.Forwarded) == 0 {
		problem = errors.New("no alert was sent: there is no terminal to send it to")
	}
	if site.Remote && len(delivery.Forwarded) == 0 && site.Multiplexer != "" {
		text := "nobody hears a detached session; notifications.webhook can reach your phone"
		facts = append(facts, AlertFact{"When away", text})
	}
	return AlertTest{
		Sent:           len(taken) > 0,
		SentBy:         append([]string{}, taken...),
		Method:         n.Settings.Method,
		Terminal:       site.Terminal.Name,
		Route:          delivery.Route.String(),
		Focus:          site.Focus,
		Sequence:       delivery.Sequence,
		Facts:          facts,
		Problem:        errors.Join(problem, errors.Join(refusals...)),
		desktopFailure: delivery.Failure,
	}
}

func describeTerminal(site notify.Site) string {
	terminal := "not recognised"
	if site.Terminal.Name != "" {
		terminal = site.Terminal.Name + " (from " + site.Terminal.Clue + ")"
	}
	if site.Remote {
		terminal += ", over SSH"
	}
	if site.Multiplexer != "" {
		terminal += ", through " + site.Multiplexer
	}
	return terminal
}

func describeFocus(settings notify.Settings, site notify.Site, route notify.Route) string {
	switch {
	case site.Focus != notify.FocusUnknown:
		return string(site.Focus) + " (" + site.FocusSource + ")"
	case route.KittyDecides:
		return "left to kitty, which shows an alert only while unfocused"
	case settings.SilentWhenUnknown:
		return "unknown, so alerts stay silent; start Claude Code with ccdial run to follow it"
	}
	return "unknown, so alerts wait for Claude Code's idle notification; " +
		"start it with ccdial run to get them at once"
}

// alertLabelWidth leaves room for the longest label, "In the way".
const alertLabelWidth = 12

// FactLines explains the route.
func (t AlertTest) FactLines() []rich.Line {
	var lines []rich.Line
	for _, fact := range t.Facts {
		lines = append(lines, rich.Line{rich.Label(fact.Label, alertLabelWidth), rich.Plain(fact.Text)})
	}
	return lines
}

// Outcome says that the sample was sent, and how.
func (t AlertTest) Outcome() string {
	return "Sent a test alert by " + strings.Join(t.SentBy, ", and by ") + "."
}

func (t AlertTest) Lines() []rich.Line {
	if !t.Sent {
		return t.FactLines()
	}
	return append(t.FactLines(), rich.Line{rich.Good(t.Outcome())})
}

func (t AlertTest) Cautions() []string {
	if t.desktopFailure == nil {
		return nil
	}
	return []string{"the desktop did not show it: " + t.desktopFailure.Error()}
}

// An AlertLog says why each recent alert was or was not sent, oldest first.
type AlertLog struct {
	Entries []notify.Entry `json:"entries"`
}

func (l AlertLog) Lines() []rich.Line {
	return l.LinesAt(func(t time.Time) string { return t.Local().Format(time.DateTime) })
}

// LinesAt is Lines with the times in the caller's words.
func (l AlertLog) LinesAt(when func(time.Time) string) []rich.Line {
	if len(l.Entries) == 0 {
		return []rich.Line{{rich.Muted("No alert has been considered yet.")}}
	}
	var facts []rich.Fact
	for _, entry := range l.Entries {
		facts = append(facts,
			rich.NewFact(when(entry.Time), rich.Plain(entry.About())),
			rich.NewFact("", alertOutcome(entry.Outcome), rich.Muted(entry.Reason)))
	}
	return rich.Facts(facts...)
}

func alertOutcome(outcome notify.Outcome) rich.Span {
	switch outcome {
	case notify.Sent:
		return rich.Good("Sent ")
	case notify.Held:
		return rich.Warn("Held: ")
	}
	return rich.Muted("Not sent: ")
}
