package items

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccdial/config/schema"
)

// A Budget is the room for the list of skills that the model gets, in characters.
type Budget struct {
	Limit   int
	Bundled int // what Claude Code's own skills take first
	Wanted  int // what the list would take with every description, Bundled included
}

func (r *reader) skillBudget() Budget {
	c := r.config
	model := r.sizing()
	fraction := c.InForce("skillListingBudgetFraction").Float()
	budget := Budget{Limit: int(float64(model.Window*model.SkillCharacters) * fraction)}
	variable, _ := c.Variable("SLASH_COMMAND_TOOL_CHAR_BUDGET")
	if limit, err := strconv.Atoi(variable.Value); err == nil && limit > 0 {
		budget.Limit = limit
	}
	if !c.InForce("disableBundledSkills").True() {
		budget.Bundled = schema.BundledSkillsSize
	}
	if !c.InForce("enabledPlugins").Get(schema.AuthoringSkillOwner).False() {
		budget.Bundled += schema.AuthoringSkillSize
	}
	return budget
}

// listSkills writes each skill's entry. Every name is sent; descriptions are added whole while
// they fit, the most used first.
func (r *reader) listSkills(skills []*Item) {
	r.Budget = r.skillBudget()
	maxDescription := int(r.config.InForce("skillListingMaxDescChars").Float())
	escape := strings.NewReplacer("<", "&lt;", ">", "&gt;")
	room := r.Budget.Limit - r.Budget.Bundled + len("\n")
	r.Budget.Wanted = r.Budget.Bundled

	var listed []*Item
	for _, item := range skills {
		if !item.Listed {
			continue
		}
		description := escape.Replace(oneLine(item.Description))
		if length(description) > maxDescription {
			description = firstCharacters(description, maxDescription-1) + "…"
			line := item.FieldLine("description")
			item.flaw(Cause{Reason: DescriptionCut, Line: line, Subject: strconv.Itoa(maxDescription)})
		}
		item.Description = description
		item.Sent = skillEntry(item)
		if item.State == Loaded {
			listed = append(listed, item)
			room -= length(skillLabel(item) + "\n")
			r.Budget.Wanted += length(item.Sent) + len("\n")
		}
	}

	global, _ := r.config.Global()
	usage := global.Get("skillUsage")
	uses := func(item *Item) float64 { return usage.Get(item.Name, "usageCount").Float() }
	slices.SortStableFunc(listed, func(a, b *Item) int { return cmp.Compare(uses(b), uses(a)) })
	for _, item := range listed {
		size := len(": ") + length(item.Description)
		switch {
		case item.Description == "":
		case size <= room:
			room -= size
		default:
			item.Description = ""
			item.Sent = skillEntry(item)
			item.flaw(Cause{Reason: OverBudget, Line: item.FieldLine("description")})
		}
	}
}

func skillEntry(item *Item) string {
	if item.Description == "" {
		return skillLabel(item)
	}
	return skillLabel(item) + ": " + item.Description
}

// skillLabel is the start of an entry. The name in a skill's header is only an alias.
func skillLabel(item *Item) string {
	alias := item.Header.Get("name").Str()
	if item.Kind != Skill || item.Scope == Plugin || alias == "" || alias == item.Name {
		return "- " + item.Name
	}
	return "- " + item.Name + " (" + alias + ")"
}

// oneLine puts a space in the place of each run of line breaks and other invisible characters.
func oneLine(text string) string {
	var line strings.Builder
	previous := ' '
	inRun := false
	for _, r := range text {
		isInvisible := unicode.IsControl(r) ||
			(r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp))
		// Emoji and Persian words need their joiners.
		if unicode.Is(unicode.Join_Control, r) && previous >= utf8.RuneSelf {
			isInvisible = false
		}
		if !isInvisible {
			line.WriteRune(r)
		} else if !inRun {
			line.WriteByte(' ')
		}
		previous = r
		inRun = isInvisible
	}
	return line.String()
}
