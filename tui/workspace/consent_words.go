package workspace

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
)

// consentLines says what a change does, a sentence for each consequence. After those of one
// setting comes what that means.
func consentLines(catalogue *schema.Catalogue, consequences []schema.Consequence) []rich.Line {
	var lines []rich.Line
	var previous string
	var stakes schema.Stake // of the setting so far
	for i, q := range consequences {
		if q.File != "" {
			lines = append(lines, rich.Warning("This "+config.DescribeConsequence(q)+"."))
			previous = ""
			continue
		}
		setting, known := catalogue.At(q.Path...)
		if !known {
			setting = schema.Unlisted(q.Path...)
		}
		// A value with two stakes is named once.
		said := sentence(q, setting, nameOf(catalogue, q.Path))
		if said != previous || q.Stake == consequences[i-1].Stake {
			lines = append(lines, rich.Warning(said))
		}
		previous = said
		stakes |= q.Stake
		if i+1 < len(consequences) && slices.Equal(consequences[i+1].Path, q.Path) {
			continue
		}
		if meaning := meaningOf(q, setting, stakes); meaning != "" && q.Event == "" {
			lines = append(lines, rich.Line{rich.Label("", 2), rich.Plain(meaning)})
		}
		stakes = 0
	}
	return lines
}

// nameOf names a value by the labels on the way to it: "Status line › Command".
func nameOf(catalogue *schema.Catalogue, path []string) string {
	var names []string
	for depth, step := range path {
		setting, known := catalogue.At(path[:depth+1]...)
		switch {
		case !known || setting.Name == "":
			names = append(names, step)
		case !setting.Section:
			names = append(names, cmp.Or(setting.Label, step))
		}
	}
	return strings.Join(names, " › ")
}

func sentence(q schema.Consequence, setting schema.Setting, name string) string {
	if q.Value == nil {
		return name + " goes back to its default: " + config.Words(setting, nil) + "."
	}
	masked := config.Redact(q.Path[len(q.Path)-1], q.Value)
	whole := masked.Text
	if masked.IsContainer() {
		whole = cmp.Or(config.HandlerAction(masked), masked.String())
	}
	isEntry := setting.Type&schema.List != 0 && !q.Value.Is(jsonedit.Bool)
	switch {
	case q.Event != "" && q.Stake == schema.Protects:
		return "This " + q.Hook() + " will no longer guard anything: " + whole
	case q.Event != "":
		return "Claude Code will run this " + q.Hook() + ": " + whole
	case q.Stake == schema.Protects && isEntry:
		return name + " will no longer have " + whole
	case q.Stake == schema.Protects:
		return name + " will no longer be " + config.Words(setting, q.Value) + "."
	case isEntry:
		return name + " will have " + whole
	case masked.IsContainer():
		return name + " will be " + masked.String()
	}
	return name + " will be " + config.Words(setting, q.Value) + "."
}

// meaningOf says what follows from the stakes, where the dialog's title does not, and what the
// setting or its new choice does.
func meaningOf(q schema.Consequence, setting schema.Setting, stakes schema.Stake) string {
	var sentences []string
	add := func(applies bool, sentence string) {
		if applies {
			sentences = append(sentences, sentence)
		}
	}
	add(stakes&schema.Runs != 0, "That runs a program.")
	add(stakes&schema.Sends != 0, "That can send your data elsewhere.")
	add(stakes&schema.Deletes != 0, "Records beyond that will be deleted.")
	choice := setting.Meaning(q.Value.Str()).Help
	add(choice != "", choice+".")
	add(choice == "" && setting.Help != "", setting.Help)
	return strings.Join(sentences, " ")
}
