package terminal

import (
	"strconv"
	"strings"
)

// A pen is a style, kept as the SGR parameters that would set it.
type pen struct {
	attributes             [10]bool // indexed by parameter: 1 is bold, 7 reverse
	foreground, background string
}

// apply takes the parameters of one SGR sequence and reports whether all are known.
func (p *pen) apply(args []int) bool {
	for len(args) > 0 {
		n := args[0]
		used := 1
		if n == 38 || n == 48 {
			switch {
			case len(args) >= 3 && args[1] == 5:
				used = 3
			case len(args) >= 5 && args[1] == 2:
				used = 5
			default:
				return false
			}
		}
		switch {
		case n == 0:
			*p = pen{}
		case n < 10:
			p.attributes[n] = true
		case n == 22:
			p.attributes[1], p.attributes[2] = false, false
		case n > 22 && n < 30:
			p.attributes[n-20] = false
		case n == 39:
			p.foreground = ""
		case n == 49:
			p.background = ""
		case (n >= 30 && n <= 38) || (n >= 90 && n <= 97):
			p.foreground = parameters(args[:used])
		case (n >= 40 && n <= 48) || (n >= 100 && n <= 107):
			p.background = parameters(args[:used])
		default:
			return false
		}
		args = args[used:]
	}
	return true
}

func (p pen) String() string {
	var set []int
	for n, on := range p.attributes {
		if on {
			set = append(set, n)
		}
	}
	return strings.Join(strings.Fields(parameters(set)+" "+p.foreground+" "+p.background), ";")
}

func parameters(args []int) string {
	fields := make([]string, len(args))
	for i, n := range args {
		fields[i] = strconv.Itoa(n)
	}
	return strings.Join(fields, ";")
}
