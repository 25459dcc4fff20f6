package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccdial/claude"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
)

// The largest form that is shown.
const (
	maxFields  = 200
	maxChoices = 1000
)

// A Form is what a server asks to be filled in.
type Form struct {
	Object   schema.Field    // its Fields are in the server's order
	Defaults *jsonedit.Value // an object of the answers that the server proposes, or nil
}

// ReadForm reads the JSON Schema of a question. Its error says why that is unsupported: no answer
// to it could be checked.
func ReadForm(question *claude.Question) (Form, error) {
	spec, err := jsonedit.ParseValue(string(question.Schema))
	if err != nil || spec.Get("type").Str() != "object" {
		return Form{}, errors.New("the form is not described as an object")
	}
	if err := refuseKeywords(spec, "oneOf", "anyOf", "enum"); err != nil {
		return Form{}, fmt.Errorf("the form %w", err)
	}
	properties := spec.Get("properties")
	if properties.Len() > maxFields {
		return Form{}, fmt.Errorf("the form has over %d fields", maxFields)
	}
	required := spec.Get("required").Strings()
	for _, name := range required {
		if properties.Get(name) == nil {
			return Form{}, fmt.Errorf("%q is required but not described", name)
		}
	}

	var fields []schema.Field
	var defaults *jsonedit.Value
	for _, property := range properties.Fields() {
		field, err := readField(property.Name, property.Value)
		if err != nil {
			return Form{}, fmt.Errorf("%q %w", property.Name, err)
		}
		field.Required = slices.Contains(required, field.Name)
		fields = append(fields, field)
		if proposed := property.Value.Get("default"); proposed != nil && field.Type.Allows(proposed.Kind) {
			defaults = defaults.With(proposed, field.Name)
		}
	}
	rank := func(f schema.Field) int {
		if i := slices.Index(question.Order, f.Name); i >= 0 {
			return i
		}
		return len(question.Order)
	}
	slices.SortStableFunc(fields, func(a, b schema.Field) int { return cmp.Compare(rank(a), rank(b)) })
	return Form{Object: schema.Field{Type: schema.Object, Fields: fields}, Defaults: defaults}, nil
}

// readField starts the field's Help with a few words on what a valid answer is.
func readField(name string, spec *jsonedit.Value) (schema.Field, error) {
	if name == "" {
		return schema.Field{}, errors.New("is not a name")
	}
	var field schema.Field
	var err error
	switch spec.Get("type").Str() {
	case "string":
		field, err = readText(spec)
	case "number":
		field, err = readNumber(spec, false)
	case "integer":
		field, err = readNumber(spec, true)
	case "boolean":
		field = schema.Field{Type: schema.Switch, Help: "yes or no"}
		err = refuseKeywords(spec, "enum", "oneOf", "anyOf")
	case "array":
		field, err = readList(spec)
	default:
		err = fmt.Errorf("has the type %s", cmp.Or(spec.Get("type").String(), "of anything"))
	}
	field.Name = name
	field.Label = cmp.Or(spec.Get("title").Str(), name)
	field.Help = strings.TrimSpace(rich.Capitalize(field.Help) + ". " + spec.Get("description").Str())
	return field, err
}

func readNumber(spec *jsonedit.Value, whole bool) (schema.Field, error) {
	limits, err := readLimits(spec, "minimum", "maximum", "")
	bounds := schema.Range{Min: limits.min.String(), Max: limits.max.String(), Whole: whole}
	field := schema.Field{Type: schema.Number, Range: bounds, Help: bounds.String()}
	return field, cmp.Or(refuseKeywords(spec, "enum", "oneOf", "anyOf"), err)
}

func readText(spec *jsonedit.Value) (schema.Field, error) {
	field, err := readChoices(spec)
	if err != nil {
		return field, err
	}
	rules, err := readTextRules(spec)
	field.Check = rules.check
	field.Help = rules.String()
	if field.Choices != nil {
		field.Help = "one of the choices"
	}
	return field, err
}

func readList(spec *jsonedit.Value) (schema.Field, error) {
	item, err := readChoices(spec.Get("items"))
	if err != nil {
		return item, err
	}
	if item.Choices == nil {
		return item, errors.New("is a list of something other than choices")
	}
	count, err := readLimits(spec, "minItems", "maxItems", "choice")
	field := schema.Field{
		Type:  schema.List,
		Each:  &item,
		Help:  cmp.Or(count.String(), "any of the choices"),
		Check: func(list *jsonedit.Value) error { return count.check(list.Len()) },
	}
	return field, cmp.Or(refuseKeywords(spec), err)
}

// readChoices returns a text field with the strings that spec allows, in any of the ways to list them.
func readChoices(spec *jsonedit.Value) (schema.Field, error) {
	field := schema.Field{Type: schema.Text}
	listed := cmp.Or(spec.Get("enum"), spec.Get("oneOf"), spec.Get("anyOf"))
	if err := refuseKeywords(spec); err != nil || listed == nil {
		return field, err
	}
	if count := len(listed.List()); count == 0 || count > maxChoices {
		return field, fmt.Errorf("must have 1 to %d choices", maxChoices)
	}
	names := spec.Get("enumNames").List()
	for i, item := range listed.List() {
		value := cmp.Or(item.Get("const"), item)
		if !value.Is(jsonedit.String) {
			return field, errors.New("has a choice that is not text")
		}
		title := item.Get("title").Str()
		if i < len(names) {
			title = names[i].Str()
		}
		field.Choices = append(field.Choices, value.Text)
		field.ChoiceLabels = append(field.ChoiceLabels, cmp.Or(title, value.Text))
	}
	return field, nil
}

// uncheckedKeywords are the constraints of JSON Schema that no field of a form would enforce.
var uncheckedKeywords = []string{
	"$ref", "allOf", "not", "if", "const", "multipleOf", "exclusiveMinimum", "exclusiveMaximum",
	"contains", "prefixItems", "dependentRequired", "dependentSchemas", "dependencies",
	"minProperties", "maxProperties",
}

func refuseKeywords(spec *jsonedit.Value, also ...string) error {
	for _, keyword := range slices.Concat(also, uncheckedKeywords) {
		if spec.Get(keyword) != nil {
			return fmt.Errorf("uses %s", keyword)
		}
	}
	return nil
}
