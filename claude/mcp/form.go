package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"ccdial/claude"
	"ccdial/internal/jsonedit"
)

// The largest form that is shown.
const (
	maxFields  = 200
	maxChoices = 1000
)

// A Kind is the type of a form's field.
type Kind int

const (
	Text Kind = iota
	Number
	Integer
	Boolean
	OneOf  // one of the choices
	ManyOf // a list of them
)

// A Field is one answer that a server asks for.
type Field struct {
	Name        string
	Title       string
	Description string
	Kind        Kind
	Required    bool
	Default     *jsonedit.Value // nil if there is none
	Choices     []Choice

	// Inclusive bounds on a number, on the length of text, or on the count of
	// choices; nil where there is none.
	least, most *jsonedit.Value
	format      string
	pattern     *regexp.Regexp
}

// A Choice is an allowed value and its label.
type Choice struct{ Value, Title string }

// Fields reads the form that a question asks for, in the server's order. Its
// error says why a schema is unsupported: no answer to it could be checked.
func Fields(question *claude.Question) ([]Field, error) {
	schema, err := jsonedit.ParseValue(string(question.Schema))
	if err != nil || schema.Get("type").Str() != "object" {
		return nil, errors.New("the form is not described as an object")
	}
	if err := refuseKeywords(schema, "oneOf", "anyOf", "enum"); err != nil {
		return nil, fmt.Errorf("the form %w", err)
	}
	properties := schema.Get("properties")
	if properties.Len() > maxFields {
		return nil, fmt.Errorf("the form has over %d fields", maxFields)
	}
	required := schema.Get("required").Strings()
	for _, name := range required {
		if properties.Get(name) == nil {
			return nil, fmt.Errorf("%q is required but not described", name)
		}
	}

	var fields []Field
	for _, property := range properties.Fields() {
		field, err := readField(property.Name, property.Value)
		if err != nil {
			return nil, fmt.Errorf("%q %w", property.Name, err)
		}
		field.Required = slices.Contains(required, field.Name)
		fields = append(fields, field)
	}
	// A name that the order lacks ranks last.
	rank := func(f Field) uint { return uint(slices.Index(question.Order, f.Name)) }
	slices.SortStableFunc(fields, func(a, b Field) int { return cmp.Compare(rank(a), rank(b)) })
	return fields, nil
}

func readField(name string, schema *jsonedit.Value) (Field, error) {
	field := Field{Name: name, Title: cmp.Or(schema.Get("title").Str(), name), Description: schema.Get("description").Str()}
	var err error
	switch kind := schema.Get("type").Str(); kind {
	case "string":
		err = field.readText(schema)
	case "number", "integer":
		field.Kind, field.least, field.most = Number, schema.Get("minimum"), schema.Get("maximum")
		if kind == "integer" {
			field.Kind = Integer
		}
		err = refuseKeywords(schema, "enum", "oneOf", "anyOf")
	case "boolean":
		field.Kind, err = Boolean, refuseKeywords(schema, "enum", "oneOf", "anyOf")
	case "array":
		field.Kind, field.least, field.most = ManyOf, schema.Get("minItems"), schema.Get("maxItems")
		if field.Choices, err = readChoices(schema.Get("items")); err == nil && field.Choices == nil {
			err = errors.New("is a list of something other than choices")
		}
		err = cmp.Or(err, refuseKeywords(schema))
	default:
		err = fmt.Errorf("has the type %s", cmp.Or(schema.Get("type").String(), "of anything"))
	}
	for _, bound := range []*jsonedit.Value{field.least, field.most} {
		if err == nil && bound != nil && !bound.Is(jsonedit.Number) {
			err = errors.New("has a limit that is not a number")
		}
	}
	if preset := schema.Get("default"); field.holds(preset) {
		field.Default = preset
	}
	return field, err
}

func (f *Field) readText(schema *jsonedit.Value) (err error) {
	f.least, f.most, f.format = schema.Get("minLength"), schema.Get("maxLength"), schema.Get("format").Str()
	if f.Choices, err = readChoices(schema); err != nil {
		return err
	}
	if f.Choices != nil {
		f.Kind, f.least, f.most = OneOf, nil, nil
	}
	if pattern := schema.Get("pattern"); pattern != nil {
		if f.pattern, err = regexp.Compile(pattern.Str()); err != nil {
			return errors.New("has a pattern that cannot be checked")
		}
	}
	return nil
}

// readChoices reads any of the ways to list allowed strings, and returns nil
// if the schema lists none.
func readChoices(schema *jsonedit.Value) ([]Choice, error) {
	listed := cmp.Or(schema.Get("enum"), schema.Get("oneOf"), schema.Get("anyOf"))
	if err := refuseKeywords(schema); err != nil || listed == nil {
		return nil, err
	}
	if count := len(listed.List()); count == 0 || count > maxChoices {
		return nil, fmt.Errorf("must have 1 to %d choices", maxChoices)
	}
	names := schema.Get("enumNames").List()
	var choices []Choice
	for i, item := range listed.List() {
		value, title := cmp.Or(item.Get("const"), item), item.Get("title").Str()
		if !value.Is(jsonedit.String) {
			return nil, errors.New("has a choice that is not text")
		}
		if i < len(names) {
			title = names[i].Str()
		}
		choices = append(choices, Choice{value.Text, cmp.Or(title, value.Text)})
	}
	return choices, nil
}

// refuseKeywords fails for a constraint that [Field.Check] would not enforce.
func refuseKeywords(schema *jsonedit.Value, also ...string) error {
	unchecked := append(also, "$ref", "allOf", "not", "if", "const", "multipleOf", "exclusiveMinimum", "exclusiveMaximum",
		"contains", "prefixItems", "dependentRequired", "dependentSchemas", "dependencies", "minProperties", "maxProperties")
	for _, keyword := range unchecked {
		if schema.Get(keyword) != nil {
			return fmt.Errorf("uses %s", keyword)
		}
	}
	return nil
}
