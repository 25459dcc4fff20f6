package schema

import (
	"slices"
	"strconv"
	"strings"
)

// ModelName strips a model's id of what does not tell models apart, however a
// provider or a gateway spells it: "us.anthropic.claude-haiku-4-5-20251001-v1:0"
// and "anthropic/claude-4.5-haiku" both give "haiku-4-5".
func ModelName(id string) string {
	id = strings.TrimSuffix(id, "[1m]")
	_, name, isClaude := strings.Cut(strings.ToLower(id), "claude-")
	if !isClaude {
		name = id
	}
	name, _, _ = strings.Cut(name, "@")
	if isClaude {
		name, _, _ = strings.Cut(name, ":")
		name = strings.ReplaceAll(name, ".", "-")
	}
	words := strings.Split(strings.TrimSuffix(name, "-v1:0"), "-")
	for len(words) > 1 && isSnapshot(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	name = strings.Join(words, "-")
	if !isClaude {
		return name
	}
	return splitModelName(name).String()
}

// isSnapshot recognizes the endings "20251001", "v2" and "latest".
func isSnapshot(word string) bool {
	digits, isRevision := strings.CutPrefix(word, "v")
	_, err := strconv.ParseUint(digits, 10, 32)
	return word == "latest" || (err == nil && (isRevision || len(digits) == len("20251001")))
}

// nameParts is a model's name taken apart: "opus-4-5-preview" is opus, [4 5] and [preview].
type nameParts struct {
	family  string
	version []int
	suffix  []string
}

func splitModelName(name string) (m nameParts) {
	for word := range strings.SplitSeq(name, "-") {
		number, err := strconv.Atoi(word)
		switch {
		case err == nil && m.suffix == nil:
			m.version = append(m.version, number)
		case m.family == "":
			m.family = word
		default:
			m.suffix = append(m.suffix, word)
		}
	}
	if len(m.version) == 2 && m.version[1] == 0 { // opus-4-0 is opus-4
		m.version = m.version[:1]
	}
	return m
}

// String spells the name as the API does, which put the version first until 4.
func (m nameParts) String() string {
	var words []string
	for _, number := range m.version {
		words = append(words, strconv.Itoa(number))
	}
	if len(m.version) > 0 && m.version[0] < 4 && slices.Contains([]string{"opus", "sonnet", "haiku"}, m.family) {
		words = append(words, m.family)
	} else if m.family != "" {
		words = slices.Insert(words, 0, m.family)
	}
	return strings.Join(append(words, m.suffix...), "-")
}

// NearestModel returns the model of an ID's family that came last before it, or else first
// after it. An ID without a version stands for the newest. Another family gives the zero Model.
func (c *Catalogue) NearestModel(id string) Model {
	wanted := splitModelName(ModelName(id))
	var oldest Model
	for _, m := range c.Models { // each family's newest comes first
		parts := splitModelName(m.Name)
		if parts.family != wanted.family {
			continue
		}
		if wanted.version == nil || slices.Compare(parts.version, wanted.version) <= 0 {
			return m
		}
		oldest = m
	}
	return oldest
}

// Family returns the alias for all versions of a model, such as "opus", or "" if there is none.
func (c *Catalogue) Family(model string) string {
	return c.Model(splitModelName(ModelName(model)).family).Alias
}

// CoversModel reports whether an entry of availableModels or deniedModels covers a model. An alias
// covers its family, and a version those that extend it, unless the match is exact.
func (c *Catalogue) CoversModel(entry, model string, exact bool) bool {
	entry = ModelName(strings.ToLower(strings.TrimSpace(entry)))
	name := ModelName(c.ModelID(strings.ToLower(model)))
	name = strings.TrimSuffix(name, "-fast")
	extends := strings.HasPrefix(name, entry+"-")
	return entry == name || entry == c.Family(name) || (extends && !exact)
}
