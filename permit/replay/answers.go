package replay

import (
	"context"
	"slices"
	"strings"
	"time"

	"ccdial/claude/session"
	"ccdial/internal/jsonl"
	"ccdial/internal/secret"
	"ccdial/permit/gate/approvals"
)

// A call is logged within this time of the transcript's records of it and of its result.
const clockSlack = 2 * time.Second

// FillAnswers gives each entry of the gate log that lacks one the answer that its session's
// transcript records. An entry stays without where that is gone, or does not tell.
func FillAnswers(ctx context.Context, claudeDir string, entries []approvals.Entry) {
	calls := map[string][]*call{} // by session
	for _, entry := range entries {
		if entry.Answer == "" {
			calls[entry.Session] = nil
		}
	}
	if len(calls) == 0 {
		return
	}
	files, _ := session.Files(claudeDir)
	var lines jsonl.Reader
	for _, f := range files {
		if _, wanted := calls[f.ID]; wanted && ctx.Err() == nil {
			calls[f.ID] = append(calls[f.ID], read(f, &lines).calls...)
		}
	}
	for i, entry := range entries {
		if entry.Answer == "" {
			entries[i].Answer = answerTo(entry, calls[entry.Session])
		}
	}
}

// answerTo finds the call that was under way when an entry was logged. Of equal calls, those
// that need no slack count first, and they have to agree.
func answerTo(entry approvals.Entry, calls []*call) approvals.Answer {
	for _, slack := range [...]time.Duration{0, clockSlack} {
		var answers []approvals.Answer
		for _, c := range calls {
			isUnderWay := c.time.Sub(entry.Time) <= slack && entry.Time.Sub(c.answered) <= slack
			if isUnderWay && c.isLoggedAs(entry) {
				answers = append(answers, c.outcome.answer())
			}
		}
		answers = slices.Compact(answers)
		if len(answers) == 1 {
			return answers[0]
		}
	}
	return ""
}

func (c *call) isLoggedAs(entry approvals.Entry) bool {
	subject := secret.Mask(c.Subject())
	isStart := entry.Cut && strings.HasPrefix(subject, entry.Subject)
	return c.Tool == entry.Tool && (subject == "" || subject == entry.Subject || isStart)
}

func (o outcome) answer() approvals.Answer {
	switch o {
	case approved:
		return approvals.Approved
	case refused:
		return approvals.Refused
	case unrecorded:
		return ""
	}
	return approvals.NotAsked
}
