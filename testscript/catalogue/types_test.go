package main

import (
	"slices"
	"testing"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

const declarations = `
export declare type HookEvent = 'Stop' | 'Interrupt';
export declare interface Settings {
    /**
     * quoted?: 'not a member';
     */
    mode?: ('a' | 'b') | string;
    limit: 0 | number;
    'odd-name'?: string | [string, ...string[]];
    hooks?: {
        [k: string]: ({
            type: 'command';
            retries?: number;
        } | {
            type: 'http';
        })[];
    };
    [k: string]: unknown;
}
export declare interface Other { later?: string; }
`

func TestTypesAreRead(t *testing.T) {
	root, err := parseSettings(declarations)
	if err != nil {
		t.Fatal(err)
	}
	if got := schema.Names(root.Fields); !slices.Equal(got, []string{"mode", "limit", "odd-name", "hooks"}) {
		t.Fatalf("the keys are %q", got)
	}
	mode := root.Child("mode")
	handler := root.Child("hooks").Each.Each
	for what, isRight := range map[string]bool{
		"open choices":   mode.Open && slices.Equal(mode.Choices, []string{"a", "b"}) && !mode.Required,
		"a number":       root.Child("limit").Type == schema.Number && root.Child("limit").Required,
		"a text or list": root.Child("odd-name").Type == schema.Text|schema.List,
		"unknown keys":   root.KeepsUnknown,
		"variants":       handler.Tag == "type" && handler.Variants[0].Child("retries").Type == schema.Number,
		"events":         slices.Equal(declaredEvents(declarations), []string{"Stop", "Interrupt"}),
	} {
		if !isRight {
			t.Errorf("misread: %s", what)
		}
	}
}

func FuzzTypes(f *testing.F) {
	for end := range len(declarations) {
		f.Add(declarations[:end])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if root, err := parseSettings(text); err == nil && len(root.Fields) == 0 {
			t.Error("no keys, and no error")
		}
	})
}

func TestChangesAreNamed(t *testing.T) {
	values := parseAll(`{"a":{"b":1,"c":2},"d":3}`, `{"a":{"b":1,"e":4},"d":3}`)
	want := []string{"a.c is unset, was 2", "a.e is 4, was unset"}
	if got := changedValues(nil, values[0], values[1]); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAProbeHasWhatIsRequired(t *testing.T) {
	root := schema.Newest().Root(schema.User)
	padding := topLevel().member(root, "statusLine").member(root.Child("statusLine"), "padding")
	for value, want := range map[*jsonedit.Value]fate{jsonedit.NewNumber(1): loads, jsonedit.NewBool(true): dropsFile} {
		if got := padding.fateOf(schema.Newest().Check(padding.fill(value), schema.User).Value); got != want {
			t.Errorf("%s %s", padding.fill(value), got)
		}
	}
}
