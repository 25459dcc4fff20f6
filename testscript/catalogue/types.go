package main

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"ccdial/config/schema"
)

// parseSettings reads the Settings interface of the SDK's declarations as a field.
func parseSettings(declarations string) (*schema.Field, error) {
	_, body, found := strings.Cut(declarations, "export declare interface Settings ")
	if !found {
		return nil, errors.New("sdk.d.ts declares no interface Settings")
	}
	token := regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*|'[^']*'|[\w$]+|\.\.\.|\S`)
	isComment := func(token string) bool { return token[0] == '/' }
	p := typeParser{slices.DeleteFunc(token.FindAllString(body, -1), isComment)}
	root := p.primary()
	if len(root.Fields) == 0 {
		return nil, errors.New("the interface Settings is written in a new way")
	}
	return &root, nil
}

// A typeParser reads the little of TypeScript that the declarations use. Whatever else it meets
// becomes a field that allows everything.
type typeParser struct{ tokens []string }

func (p *typeParser) next() string {
	if len(p.tokens) == 0 {
		return "}"
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	return token
}

func (p *typeParser) accept(token string) bool {
	found := len(p.tokens) > 0 && p.tokens[0] == token
	if found {
		p.next()
	}
	return found
}

func (p *typeParser) skipPast(token string) {
	for len(p.tokens) > 0 && p.next() != token {
	}
}

// union reads A | B[] | ….
func (p *typeParser) union() schema.Field {
	var alternatives []schema.Field
	for more := true; more; more = p.accept("|") {
		f := p.primary()
		for p.accept("[") && p.accept("]") {
			item := f
			f = schema.Field{Type: schema.List, Each: &item}
		}
		alternatives = append(alternatives, f)
	}
	return join(alternatives)
}

func (p *typeParser) primary() schema.Field {
	switch token := p.next(); {
	case token == "(":
		defer p.accept(")")
		return p.union()
	case token == "{":
		return p.object()
	case token == "[": // [string, ...string[]]
		item := p.union()
		for p.accept(",") {
			p.accept("...")
			p.union()
		}
		p.accept("]")
		return schema.Field{Type: schema.List, Each: &item}
	case token[0] == '\'':
		return schema.Field{Type: schema.Text, Choices: []string{strings.Trim(token, "'")}}
	case token == "string":
		return schema.Field{Type: schema.Text, Open: true}
	case token == "boolean", token == "true", token == "false":
		return schema.Field{Type: schema.Switch}
	case token == "number", schema.IsIndex(token):
		return schema.Field{Type: schema.Number}
	}
	if p.accept("<") { // Record<string, unknown>
		p.skipPast(">")
	}
	return schema.Field{}
}

func (p *typeParser) object() schema.Field {
	object := schema.Field{Type: schema.Object}
	for name := p.next(); name != "}"; name = p.next() {
		isFree := name == "[" // [k: string]
		if isFree {
			p.skipPast("]")
		}
		isOptional := p.accept("?")
		p.accept(":")
		f := p.union()
		p.accept(";")
		switch {
		case !isFree:
			f.Name = strings.Trim(name, "'")
			f.Required = !isOptional
			object.Fields = append(object.Fields, f)
		case f.Type == 0:
			object.KeepsUnknown = true
		default:
			object.Each = &f
		}
	}
	return object
}

// join makes one field of alternatives. Objects that a field tells apart become its variants.
func join(alternatives []schema.Field) schema.Field {
	var joined schema.Field
	var objects []schema.Field
	for _, f := range alternatives {
		joined.Type |= f.Type
		joined.Choices = append(joined.Choices, f.Choices...)
		joined.Open = joined.Open || f.Open
		joined.KeepsUnknown = joined.KeepsUnknown || f.KeepsUnknown
		joined.Tag += f.Tag
		joined.Variants = append(joined.Variants, f.Variants...)
		if f.Each != nil {
			joined.Each = f.Each
		}
		if f.Fields != nil {
			objects = append(objects, f)
		}
	}
	tag := tagOf(objects)
	for _, object := range objects {
		if tag == "" {
			joined.Fields = append(joined.Fields, object.Fields...)
			continue
		}
		object.Name = object.Child(tag).Choices[0]
		joined.Tag = tag
		joined.Variants = append(joined.Variants, object)
	}
	return joined
}

// tagOf returns the field that has one fixed value in each of several objects, or "".
func tagOf(objects []schema.Field) string {
	if len(objects) < 2 {
		return ""
	}
	for _, f := range objects[0].Fields {
		lacksIt := func(object schema.Field) bool {
			tag := object.Child(f.Name)
			return tag == nil || len(tag.Choices) != 1
		}
		if !slices.ContainsFunc(objects, lacksIt) {
			return f.Name
		}
	}
	return ""
}
