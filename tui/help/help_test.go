package help

import (
	"context"
	"errors"
	"testing"

	"ccdial/tui/loop"
	"ccdial/tui/tuitest"
	"ccdial/tui/widget"
)

type settings struct {
	tuitest.Blank
	search widget.Search
}

func (s *settings) Keys() []widget.Binding { return s.search.Keys() }

func open(t *testing.T, ask func(context.Context) (Session, error)) *tuitest.Screen {
	own := []Entry{{"get", "KEY", "Print one value"}, {"set", "KEY VALUE", "Change one value"}}
	return tuitest.Open(t, 80, 24, loop.Options{Tabs: []widget.View{&settings{}, New(own, ask)}})
}

func TestShortcutsFollowTheFocus(t *testing.T) {
	s := open(t, nil)
	s.Press("tab")
	s.Golden("shortcuts")
	s.Press("tab", "/", "tab")
	s.Want("Clear search", "Erase a word")
}

func TestCommandsAndSubagents(t *testing.T) {
	err := errors.New("claude is not installed")
	s := open(t, func(context.Context) (Session, error) {
		if err != nil {
			return Session{}, err
		}
		return Session{
			Commands:  []Entry{{"/compact", "[instructions]", "Summarise the conversation"}},
			Subagents: []Entry{{"Explore", "haiku", "Searches the code\nand reports"}, {"Plan", "", "Designs a change"}},
		}, nil
	})
	s.Press("tab", "right")
	s.Want("Print one value", "! Claude is not installed")
	err = nil
	s.Press("r", "end")
	s.Golden("commands")
	s.Type("/change\r")
	s.WantNot("Print one value")
	s.Press("right")
	s.Golden("subagents")
}
