package items

// This file knows which declarations of a server Claude Code skips.

import (
	"math"
	"slices"

	"ccdial/internal/jsonedit"
)

var reservedServerNames = []string{"workspace", "computer-use", "claude-in-chrome"}

// Flaw says what makes Claude Code skip the declaration, if anything does.
func (s *Server) Flaw() Reason {
	d := s.Declaration
	if slices.Contains(reservedServerNames, s.Name) {
		return ReservedName
	}
	switch transport := s.Transport(); {
	case d.Get("type") != nil && d.Get("type").Str() == "":
		return UnknownType
	case transport == "stdio" && d.Get("command").Str() == "":
		if d.Get("url") != nil && d.Get("type") == nil {
			return MissingType
		}
		return MissingCommand
	case !slices.Contains([]string{"stdio", "http", "sse", "ws"}, transport):
		return UnknownType
	case transport != "stdio" && s.URL() == "":
		return MissingURL
	}
	_, reason := s.WrongField()
	return reason
}

// WrongField returns the first field whose value costs the whole server. Claude Code ignores the
// fields that the server's transport does not have.
func (s *Server) WrongField() (string, Reason) {
	isLocal := s.Transport() == "stdio"
	isHTTP := s.Transport() == "http" || s.Transport() == "sse"
	for _, field := range s.Declaration.Fields() {
		name := field.Name
		switch v := field.Value; {
		case name == "args" && isLocal && !onlyText(v, jsonedit.Array),
			name == "env" && isLocal && !onlyText(v, jsonedit.Object),
			name == "headers" && !isLocal && !onlyText(v, jsonedit.Object):
			return name, NotText
		case name == "timeout" && !isPositiveWhole(v):
			return name, BadTimeout
		case name == "alwaysLoad" && !v.Is(jsonedit.Bool),
			name == "headersHelper" && !isLocal && !v.Is(jsonedit.String),
			name == "oauth" && isHTTP && !isOAuth(v),
			name == "tools" && isHTTP && (!v.Is(jsonedit.Array) || len(v.Strings()) > 0): // ["*"]
			return name, BadOption
		}
	}
	return "", NoReason
}

func isPositiveWhole(v *jsonedit.Value) bool {
	return v.Is(jsonedit.Number) && v.Float() > 0 && v.Float() == math.Trunc(v.Float())
}

func isOAuth(v *jsonedit.Value) bool {
	isText := func(name string) bool { return v.Get(name) == nil || v.Get(name).Is(jsonedit.String) }
	port := v.Get("callbackPort")
	return v.Is(jsonedit.Object) && isText("clientId") && isText("scopes") &&
		(port == nil || isPositiveWhole(port))
}

// onlyText reports whether a value is a container of that kind that holds only strings.
func onlyText(v *jsonedit.Value, kind jsonedit.Kind) bool {
	notText := func(item *jsonedit.Value) bool { return !item.Is(jsonedit.String) }
	return v.Is(kind) &&
		!slices.ContainsFunc(v.Items, notText) &&
		!slices.ContainsFunc(v.Members, func(m jsonedit.Member) bool { return notText(m.Value) })
}
