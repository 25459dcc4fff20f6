package notify

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"

	"ccdial/internal/proc"
	"ccdial/notify/forward"
)

// ForwardCommand is the hidden command that calls [Notifier.Forward]. A long-running ccdial
// starts whichever release is on disk with it, so it can never change.
const ForwardCommand = "notify forward"

// messageVariable hands that command its message. Where the message goes is never handed over:
// the command reads that from the preferences.
const messageVariable = "CCDIAL_FORWARD"

// forwardEvent stands for the hook's event in the log's entries about forwarding.
const forwardEvent = "Forward"

const maxProject = 1000

// destinations returns the webhook and the command, as far as they are set.
func (n *Notifier) destinations() []forward.Destination {
	var all []forward.Destination
	if address, err := url.Parse(n.Settings.Webhook); err == nil && address.Host != "" {
		all = append(all, forward.Webhook{URL: *address, Format: n.Settings.WebhookFormat})
	}
	if strings.TrimSpace(n.Settings.Command) != "" {
		// Never in the project, whose files the line might run by accident.
		all = append(all, forward.Command{Line: n.Settings.Command, Dir: n.home, Environ: n.environ})
	}
	return all
}

func (n *Notifier) message(alert Alert, session string) forward.Message {
	host, _ := os.Hostname()
	host = plain(host, maxTitle)
	return forward.Message{
		Time:     n.Now().UTC(),
		Category: string(alert.Category),
		Urgency:  string(n.Settings.Channels[alert.Category].Urgency),
		Title:    strings.TrimSuffix(alert.Title+" on "+host, " on "),
		Body:     alert.Body,
		Host:     host,
		Project:  plain(alert.Project, maxProject),
		Session:  session,
	}
}

// startForwarding leaves an alert to a detached process, if it has anywhere to go. It waits for
// neither the network nor the user's command.
func (r record) startForwarding(alert Alert) {
	if len(r.destinations()) == 0 {
		return
	}
	message, _ := json.Marshal(r.message(alert, r.session))
	program, err := os.Executable()
	if err == nil {
		cmd := exec.Command(program, strings.Fields(ForwardCommand)...)
		cmd.Env = append(slices.Clip(r.environ), messageVariable+"="+string(message))
		err = proc.Detach(cmd)
	}
	if err != nil {
		r.log(Error, alert, NotSent, "forwarding did not start: "+err.Error())
	}
}

// Forward is the work of that process. It logs what each destination made of the message.
func (n *Notifier) Forward(ctx context.Context) error {
	var message forward.Message
	if json.Unmarshal([]byte(n.Getenv(messageVariable)), &message) != nil {
		return errors.New("there is no alert to forward; to try the route, run ccdial notify test")
	}
	r := n.record(message.Session, forwardEvent)
	alert := newAlert(Category(message.Category), message.Project, message.Body)
	for _, result := range forward.Send(ctx, message, n.destinations()) {
		if result.Failure != nil {
			r.log(Error, alert, NotSent, plain(result.Destination+": "+result.Failure.Error(), 2*maxBody))
		} else {
			r.log(Info, alert, Sent, "by "+result.Destination)
		}
	}
	return nil
}
