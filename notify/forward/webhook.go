package forward

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// A Format is the shape of the request that a webhook expects.
type Format string

const (
	Auto  Format = "auto" // by the name of the host
	JSON  Format = "json"
	Ntfy  Format = "ntfy"
	Slack Format = "slack"
)

// A Webhook is an address to post to. A user and password in it are sent as basic authentication.
type Webhook struct {
	URL    url.URL
	Format Format
}

func (w Webhook) String() string { return fmt.Sprintf("webhook (%s, %s)", w.URL.Host, w.format()) }

func (w Webhook) format() Format {
	switch host := strings.ToLower(w.URL.Hostname()); {
	case w.Format != Auto:
		return w.Format
	case strings.HasPrefix(host, "ntfy."):
		return Ntfy
	case host == "hooks.slack.com":
		return Slack
	}
	return JSON
}

func (w Webhook) deliver(ctx context.Context, message Message) error {
	request, err := w.request(ctx, message)
	if err != nil {
		return withoutURL(err)
	}
	// A redirect would take the text to a place that the user has not named.
	client := http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return withoutURL(err)
	}
	response.Body.Close()

	answer := strings.TrimSpace(fmt.Sprint(response.StatusCode, " ", http.StatusText(response.StatusCode)))
	switch response.StatusCode / 100 {
	case 2:
		return nil
	case 3:
		return fmt.Errorf("it answered %s, and a redirect is not followed", answer)
	}
	return fmt.Errorf("it answered %s", answer)
}

func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

func (w Webhook) request(ctx context.Context, message Message) (*http.Request, error) {
	address := w.URL
	contentType := "application/json"
	text := message.Body + "\nSession " + message.Session
	var body []byte
	var err error
	switch w.format() {
	case Ntfy:
		query := address.Query()
		query.Set("title", message.Title)
		query.Set("priority", ntfyPriority(message.Urgency))
		address.RawQuery = query.Encode()
		contentType = "text/plain; charset=utf-8"
		body = []byte(text)
	case Slack:
		body, err = json.Marshal(slackMessage{Text: escapeForSlack(message.Title + ": " + text)})
	default:
		body, err = json.Marshal(message)
	}
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("User-Agent", "ccdial")
	return request, nil
}

func ntfyPriority(urgency string) string {
	switch urgency {
	case "low":
		return "low"
	case "critical":
		return "urgent"
	}
	return "default"
}

// A slackMessage leaves every switch off, so that Slack reads no markup and fetches no link.
type slackMessage struct {
	Text        string `json:"text"`
	Markup      bool   `json:"mrkdwn"`
	UnfurlLinks bool   `json:"unfurl_links"`
	UnfurlMedia bool   `json:"unfurl_media"`
}

// escapeForSlack defuses mentions and links, such as <!channel>.
func escapeForSlack(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
}
