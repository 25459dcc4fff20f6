package report

import (
	"path/filepath"
	"slices"

	"ccdial/config"
	"ccdial/doctor"
	"ccdial/internal/human"
	"ccdial/internal/rich"
)

// A Rollout is the doctor's report under a policy on trial, and what that policy would stop.
type Rollout struct {
	Problems
	Losses []doctor.Loss `json:"losses"`
}

// Lines puts the losses below the report.
func (r Rollout) Lines() []rich.Line {
	where := "here"
	if r.Health != nil {
		where = "in these projects"
	}
	if len(r.Findings) > 0 && len(r.Losses) == 0 {
		where += ", apart from what is listed above"
	}
	return append(append(r.Problems.Lines(), nil), lossLines(r.places, r.Losses, where)...)
}

// LossLines lists what the policy on trial would stop in the starting folder.
func LossLines(places config.Places, losses []doctor.Loss) []rich.Line {
	return lossLines(places, losses, "here")
}

func lossLines(places config.Places, losses []doctor.Loss, where string) []rich.Line {
	policy := places.Short(places.TrialPolicy)
	if filepath.Dir(places.TrialPolicy) == places.ManagedDir {
		policy += ", with the rest of its folder,"
	}
	if len(losses) == 0 {
		return []rich.Line{{rich.Good(policy + " would stop no setting, hook, server or plugin " + where + ".")}}
	}
	var stopped, lifted []doctor.Loss
	for _, loss := range losses {
		if loss.Protection {
			lifted = append(lifted, loss)
		} else {
			stopped = append(stopped, loss)
		}
	}
	return slices.Concat(
		lossList(places, policy+" would stop "+human.Count(len(stopped), "thing")+" "+where+":", stopped),
		lossList(places, policy+" protects less than today's policy in "+human.Count(len(lifted), "way")+":", lifted))
}

func lossList(places config.Places, heading string, losses []doctor.Loss) []rich.Line {
	if len(losses) == 0 {
		return nil
	}
	lines := []rich.Line{{rich.Warn(heading)}}
	for _, loss := range losses {
		place := rich.Muted(" (" + whereWritten(places, loss.File, loss.Line) + ")")
		why := rich.Plain(" · " + loss.Why) // after a secret's name and a colon, it would be masked
		lines = append(lines, rich.Line{rich.Label("", 2), rich.Strong(loss.What), why, place})
	}
	return lines
}
