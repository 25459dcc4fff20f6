package tui

import (
	"context"
	"errors"
	"testing"

	"ccdial/tui/loop"
	"ccdial/tui/tuitest"
	"ccdial/tui/widget"
)

type searchTab struct {
	tuitest.Blank
	search widget.Search
}

func (s *searchTab) Keys() []widget.Binding { return s.search.Keys() }

func openHelp(t *testing.T, ask func(context.Context) (claudeHelp, error)) *tuitest.Screen {
	own := []Command{{"get", "KEY", "Print one value"}, {"set", "KEY VALUE", "Change one value"}}
	return tuitest.Open(t, 80, 24, loop.Options{Tabs: []widget.View{&searchTab{}, &helpTab{own: own, ask: ask}}})
}

func TestShortcutsFollowTheFocus(t *testing.T) {
	s := openHelp(t, nil)
	s.Press("tab")
	s.Golden("help-shortcuts")
	s.Press("tab", "/", "tab")
	s.Want("Clear search", "Erase a word")
}

func TestCommandsAndSubagents(t *testing.T) {
	err := errors.New("claude is not installed")
	s := openHelp(t, func(context.Context) (claudeHelp, error) {
		if err != nil {
			return claudeHelp{}, err
		}
		return claudeHelp{
			Commands:  []Command{{"/compact", "[instructions]", "Summarise the conversation"}},
			Subagents: []Command{{"Explore", "haiku", "Searches the code\nand reports"}, {"Plan", "", "Designs a change"}},
		}, nil
	})
	s.Press("tab", "right")
	s.Want("Print one value", "! Claude is not installed")
	err = nil
	s.Press("r", "end")
	s.Golden("help-commands")
	s.Type("/change\r")
	s.WantNot("Print one value")
	s.Press("right")
	s.Golden("help-subagents")
}
