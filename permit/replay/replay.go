package replay

import (
	"cmp"
	"slices"
	"time"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/permit"
	"ccdial/permit/policy"
)

// Options choose the calls to replay, and what to try on them.
type Options struct {
	policy.Trial
	Drafts []*config.File // settings files as they would be

	Project      string    // if not empty, only sessions that started there
	Since, Until time.Time // either may be zero; Until itself is left out
}

func (o *Options) trying() bool { return o.Mode != "" || len(o.Rules)+len(o.Drafts) > 0 }

func (o *Options) selects(c *call) bool {
	inTime := !c.time.Before(o.Since) && (o.Until.IsZero() || c.time.Before(o.Until))
	return inTime && (o.Project == "" || o.Project == c.project)
}

// A Report says what would go differently. With something on trial, that is
// against today's rules; otherwise it is today's rules against what happened.
type Report struct {
	OnTrial bool `json:"onTrial"`
	Calls   int  `json:"calls"`
	Prompts int  `json:"prompts"` // that the user answered
	Refused int  `json:"refused"` // of those

	PromptsGone  []Group      `json:"promptsGone"`  // approved at a prompt, and would now just run
	NewlyAllowed []Group      `json:"newlyAllowed"` // the other calls that would now just run
	NewlyAsked   []Group      `json:"newlyAsked"`
	NewlyDenied  []Group      `json:"newlyDenied"`
	Suggestions  []Suggestion `json:"suggestions"`

	Skipped    int      `json:"skippedLines"`
	Unreadable []string `json:"unreadable,omitempty"`
}

// A Group is one call, made some times.
type Group struct {
	Call    string `json:"call"`
	Count   int    `json:"count"`
	Refused int    `json:"refused"` // how often the user said no to it
	Reason  string `json:"reason"`
	Rule    string `json:"rule,omitempty"` // the one that decides, if one does
}

// Replay decides each call again, under the settings of its own project and in
// the mode that it was made in. The settings are those of the current folder.
func (p *Past) Replay(settings *config.Config, o Options) Report {
	report := Report{OnTrial: o.trying(), Skipped: p.skipped}
	for _, err := range p.unreadable {
		report.Unreadable = append(report.Unreadable, err.Error())
	}
	today := newJudge(settings, Options{})
	tried := today.trying(o)
	if settings.TrialPolicy != "" {
		report.OnTrial = true
		today = newJudge(settings.WithPolicy(""), Options{})
	}
	gone := groups{}
	allowedNow := groups{}
	askedNow := groups{}
	deniedNow := groups{}
	adviser := newAdviser(p, settings)

	for _, c := range p.calls {
		if !o.selects(c) {
			continue
		}
		report.count(c.outcome)
		after := tried.check(c)
		before := c.decision(after)
		if report.OnTrial {
			before = today.check(c).Decision
		}
		prompted := c.mayHaveBeenApproved()
		switch {
		case after.Decision == before:
		case after.Decision == rule.Deny:
			deniedNow.add(c, after)
		case after.Decision == rule.Ask:
			askedNow.add(c, after)
		case prompted && before == rule.Ask:
			gone.add(c, after)
		default:
			allowedNow.add(c, after)
		}
		if prompted && after.Decision == rule.Ask {
			adviser.consider(c, after)
		}
	}
	report.PromptsGone = gone.ranked()
	report.NewlyAllowed = allowedNow.ranked()
	report.NewlyAsked = askedNow.ranked()
	report.NewlyDenied = deniedNow.ranked()
	report.Suggestions = adviser.suggest(tried)
	return report
}

func (r *Report) count(o outcome) {
	r.Calls++
	if o == approved || o == refused {
		r.Prompts++
	}
	if o == refused {
		r.Refused++
	}
}

// decision returns what the rules of the time decided. Where the transcript
// cannot tell, it assumes as little change from today's verdict as it can.
func (c *call) decision(today permit.Verdict) rule.List {
	classified := c.mode == permit.Auto && today.Rule == nil
	switch {
	case c.outcome == approved || c.outcome == refused || c.outcome == unanswered:
		return rule.Ask
	case c.outcome == hooked || c.outcome == unrecorded || classified:
		return min(today.Decision, rule.Ask)
	case c.outcome == denied:
		return rule.Deny
	}
	return rule.Allow
}

// A judge keeps a policy for each project and mode.
type judge struct {
	here     *config.Config
	projects map[string]*config.Config
	gone     map[string]bool // the projects whose folders no longer exist
	options  Options
	policies map[[2]string]*policy.Policy
}

func newJudge(here *config.Config, o Options) *judge {
	first := judge{here: here, projects: map[string]*config.Config{here.Dir: here, "": here}}
	first.gone = map[string]bool{}
	return first.trying(o)
}

// trying returns a judge with other options, which need not read the projects' settings again.
func (j *judge) trying(o Options) *judge {
	return &judge{j.here, j.projects, j.gone, o, map[[2]string]*policy.Policy{}}
}

// with returns a judge that also has some allow rules.
func (j *judge) with(rules []rule.Rule) *judge {
	o := j.options
	o.Rules = slices.Concat(o.Rules, rules)
	return j.trying(o)
}

func (j *judge) check(c *call) permit.Verdict {
	trial := policy.Trial{Mode: cmp.Or(j.options.Mode, c.mode), Rules: j.options.Rules}
	key := [2]string{c.project, string(trial.Mode)}
	if j.policies[key] == nil {
		settings := j.settings(c.project)
		if len(j.options.Drafts) > 0 {
			settings = settings.With(j.options.Drafts...)
		}
		j.policies[key] = policy.New(settings, trial)
	}
	return j.policies[key].Check(c.Call)
}

func (j *judge) settings(project string) *config.Config {
	if j.projects[project] == nil {
		places, err := j.here.At(project)
		if err != nil {
			// The folder is gone, and the user's own rules are all that is left.
			j.gone[project] = true
			places = j.here.Places
			places.Dir = project
			places.Git = config.Repository{}
		}
		j.projects[project] = config.Load(places).Verified(config.AskIfUnsure)
	}
	return j.projects[project]
}

// groups counts calls by their text.
type groups map[string]*Group

func (g groups) add(c *call, verdict permit.Verdict) {
	text := c.String()
	if g[text] == nil {
		g[text] = &Group{Call: text, Reason: verdict.Reason}
		if verdict.Rule != nil {
			g[text].Rule = verdict.Rule.Text
		}
	}
	g[text].Count++
	if c.outcome == refused {
		g[text].Refused++
	}
}

// ranked puts first what the user has refused, and then what is most frequent.
func (g groups) ranked() []Group {
	ranked := make([]Group, 0, len(g))
	for _, group := range g {
		ranked = append(ranked, *group)
	}
	slices.SortStableFunc(ranked, func(a, b Group) int {
		return cmp.Or(b.Refused-a.Refused, b.Count-a.Count, cmp.Compare(a.Call, b.Call))
	})
	return ranked
}
