package claude

import (
	"context"
	"time"
)

// Limits is how much of a subscription's allowance is used. An API key or a
// cloud provider has no windows.
type Limits struct {
	Plan    string   `json:"plan,omitempty"`
	Windows []Window `json:"windows"`
}

// A Window is one allowance and the time at which it starts again.
type Window struct {
	Name     string    `json:"name"`
	Percent  float64   `json:"percent"`
	ResetsAt time.Time `json:"resetsAt,omitzero"` // zero if unknown
}

// rateWindow is a window as Claude Code reports it; any part may be null.
type rateWindow struct {
	Model       string   `json:"display_name"`
	Utilization *float64 `json:"utilization"`
	ResetsAt    string   `json:"resets_at"`
	Enabled     bool     `json:"is_enabled"`
}

// Limits asks for the plan's limits. They are the user's, so a child of its own reads none of
// the project's settings. It calls no model.
func (c *Client) Limits(ctx context.Context) (Limits, error) {
	ctx, done, err := c.begin(ctx)
	if err != nil {
		return Limits{}, err
	}
	defer done()

	child, info, err := c.initialize(ctx, Folder{Dir: c.dir}, nil)
	if err != nil {
		return Limits{}, err
	}
	defer child.close()
	if info.Account.SignedOut() {
		return Limits{}, signedOut()
	}

	var usage struct {
		Plan  string `json:"subscription_type"`
		Rates struct {
			FiveHour rateWindow   `json:"five_hour"`
			Week     rateWindow   `json:"seven_day"`
			Opus     rateWindow   `json:"seven_day_opus"`
			Sonnet   rateWindow   `json:"seven_day_sonnet"`
			Apps     rateWindow   `json:"seven_day_oauth_apps"`
			Models   []rateWindow `json:"model_scoped"`
			Extra    rateWindow   `json:"extra_usage"`
		} `json:"rate_limits"`
	}
	request := Request{Subtype: "get_usage", SkipBehaviors: true}
	if err := child.request(ctx, c.limit(Remote), request, &usage); err != nil {
		return Limits{}, err
	}

	limits := Limits{Plan: usage.Plan}
	limits.add("5 hours", usage.Rates.FiveHour)
	limits.add("Week", usage.Rates.Week)
	limits.add("Week, Opus", usage.Rates.Opus)
	limits.add("Week, Sonnet", usage.Rates.Sonnet)
	limits.add("Week, apps", usage.Rates.Apps)
	for _, window := range usage.Rates.Models {
		limits.add("Week, "+window.Model, window)
	}
	if usage.Rates.Extra.Enabled {
		limits.add("Extra usage", usage.Rates.Extra)
	}
	return limits, nil
}

func (l *Limits) add(name string, window rateWindow) {
	if window.Utilization == nil {
		return
	}
	resets, _ := time.Parse(time.RFC3339, window.ResetsAt) // zero stands for unknown
	l.Windows = append(l.Windows, Window{name, *window.Utilization, resets})
}
