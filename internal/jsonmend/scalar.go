package jsonmend

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccdial/internal/jsonedit"
)

const (
	curlyQuotes = "“”„″＂"
	otherQuotes = "'‘’`"

	badQuotes    = "JSON takes only straight double quotes around keys and text"
	quotesAdvice = `use " on both sides`

	unpairedQuotes = "the quotation marks on this line do not pair up"
	unpairedAdvice = `add the missing ", and write \" for one inside text`

	cutShortAdvice = "restore the rest, or close what is open"
)

func isQuote(c rune) bool {
	return c == '"' || strings.ContainsRune(curlyQuotes+otherQuotes, c)
}

// quoted reads a key or a value that begins with some quotation mark.
func (r *reader) quoted(isKey bool) {
	start := r.at
	opener := r.peek()
	r.take()
	closers := `"`
	switch {
	case strings.ContainsRune(otherQuotes, opener):
		closers = otherQuotes
	case opener != '"':
		closers += curlyQuotes
	}
	end := r.closingQuote(closers, isKey)
	if (end < 0 && opener == '"') || (end >= 0 && r.endsInCurly(end, isKey)) {
		end = r.closingQuote(closers+curlyQuotes, isKey)
	}
	if end < 0 {
		r.unterminated(start, isKey)
		return
	}
	body := r.at
	r.at = end
	if closer := r.replace(`"`); opener != '"' || r.text[end] != '"' {
		place := start
		if opener == '"' {
			place = end
		}
		r.fault(place, badQuotes, quotesAdvice, edit{start, body, `"`}, closer)
	}
	r.contents(body, end, opener)
}

// endsInCurly reports whether a curly quote ends the string before the quote
// at end, which then opens the next one, as in "key”: "value".
func (r *reader) endsInCurly(end int, isKey bool) bool {
	before := strings.TrimRight(r.text[r.at:end], " ")
	sign := "”,"
	if isKey {
		sign = "”:"
	}
	return strings.HasSuffix(before, sign) && !endsValue(r.text[end+1:])
}

// closingQuote returns the offset of the mark that ends the string, or -1 if
// none on this line does. Marks that text follows come in pairs, inside it.
func (r *reader) closingQuote(closers string, isKey bool) int {
	inner := 0
	for i := r.at; i < len(r.text) && r.text[i] != '\n' && r.text[i] != '\r'; {
		c, size := utf8.DecodeRuneInString(r.text[i:])
		if c == '\\' && !beginsWithAny(r.text[i+1:], "\r\n") {
			size++
		} else if strings.ContainsRune(closers, c) {
			after := r.text[i+size:]
			if isKey || (inner%2 == 0 && endsValue(after)) || (inner == 0 && startsAnother(after)) {
				return i
			}
			inner++
		}
		i += size
	}
	return -1
}

// endsValue reports whether text can follow a value.
func endsValue(text string) bool {
	text = strings.TrimLeftFunc(text, func(c rune) bool {
		return c != '\n' && c != '\r' && (unicode.IsSpace(c) || unicode.Is(unicode.Cf, c))
	})
	switch {
	case text == "", beginsWithAny(text, "\r\n,:}]，、"):
		return true
	case text[0] == ';': // in place of a comma, but not as in: sh -c "a"; b
		return beginsWithAny(strings.TrimLeft(text[1:], " "), "\r\n\"}")
	}
	return strings.HasPrefix(text, "// ") || strings.HasPrefix(text, "/*") ||
		strings.HasPrefix(text, "# ")
}

// startsAnother reports whether text is a next entry or a comment, set off by a blank.
func startsAnother(text string) bool {
	next := strings.TrimLeft(text, " \t")
	return len(next) < len(text) && (beginsWithAny(next, `"{[`) || strings.HasPrefix(next, "//"))
}

// unterminated deals with the string at start, which does not end on its line.
func (r *reader) unterminated(start int, isKey bool) {
	end := r.lineEnd(r.at)
	body := strings.TrimRight(r.text[r.at:end], ", \t")
	closed := strings.TrimRight(body, "]} ")
	next := r.ahead(end)
	nextClosesString := beginsWithAny(next, `"`) && endsValue(next[1:])
	hasBareQuote := strings.Count(body, `"`) > strings.Count(body, `\"`)
	switch {
	case strings.HasSuffix(closed, `\"`) && strings.Count(body, `"`) == 1: // "C:\tools\"
		from := r.at
		r.at += len(closed) - 1
		r.contents(from, r.at, '"')
		r.take()
	case next == "":
		r.giveUp(start, "the file ends inside this text, as if cut short", cutShortAdvice)
	case !beginsWithAny(next, `"}]`), nextClosesString:
		r.giveUp(start, "this text runs over the end of its line",
			`join the lines, or write \n for each break`)
	case isKey, r.text[start] != '"', hasBareQuote, strings.HasSuffix(body, "'"):
		r.giveUp(start, unpairedQuotes, unpairedAdvice)
	default:
		from := r.at
		r.at += len(body)
		r.last = r.at
		r.fault(r.at, "the closing quotation mark is missing", `add the "`, edit{r.at, r.at, `"`})
		r.unsure = r.unsure || closed != body
		r.contents(from, r.at, '"')
	}
}

// contents checks the inside of a string, text[start:end].
func (r *reader) contents(start, end int, opener rune) {
	var backslashes []edit
	firstBad := -1
	for i := start; i < end; i++ {
		switch c := r.text[i]; {
		case c == '"' && opener != '"':
			r.edits = append(r.edits, edit{i, i, `\`})
		case c == '"':
			r.fault(i, "this quotation mark ends the text early",
				`write \" for a quotation mark inside text`, edit{i, i, `\`})
		case c < ' ':
			r.fault(i, "a raw tab or other control character stands inside text",
				`write it as an escape, such as \t`,
				edit{i, i + 1, strings.Trim(jsonedit.Quote(string(c)), `"`)})
		case c != '\\':
		case i+1 < end && (r.text[i+1] == '\\' || r.text[i+1] == '"'):
			i++
		case i+1 < end && r.text[i+1] == '\'' && opener == '\'':
			r.edits = append(r.edits, edit{i, i + 1, ""})
		default:
			valid := isEscape(r.text[i+1 : end])
			if !valid && firstBad < 0 {
				firstBad = i
			}
			// Whoever wrote C:\Users\tom meant no tab.
			if !valid || isWindowsPath(r.text[start:i]) {
				backslashes = append(backslashes, edit{i, i, `\`})
			}
		}
	}
	if firstBad >= 0 {
		r.fault(firstBad, "a backslash starts an escape that JSON does not have",
			`write \\ for a backslash`, backslashes...)
		// \' is as often a needless escape as a backslash for the shell.
		r.unsure = r.unsure || strings.Contains(r.text[start:end], `\'`)
	}
}

// isEscape reports whether a backslash before text makes an escape.
func isEscape(text string) bool {
	if len(text) >= 5 && text[0] == 'u' {
		_, err := strconv.ParseUint(text[1:5], 16, 16)
		return err == nil
	}
	return beginsWithAny(text, "bfnrt/")
}

// isWindowsPath reports whether a backslash after text separates folders.
func isWindowsPath(text string) bool {
	const maxPath = 260 // as Windows has it
	text = text[max(0, len(text)-maxPath):]
	word := text[strings.LastIndexAny(text, ` ("'`)+1:]
	isDrive := len(word) == len("C:") && word[1] == ':'
	return isDrive || strings.Contains(text, `:\`) ||
		beginsWithAny(word, ".~%") || strings.HasPrefix(word, "$env:")
}

// bareKey reads a key that has no opening quotation mark.
func (r *reader) bareKey() {
	start := r.at
	after := strings.TrimLeftFunc(r.rest(), func(c rune) bool {
		return unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("_$-.@", c)
	})
	name := r.rest()[:len(r.rest())-len(after)]
	after = strings.TrimPrefix(after, `"`)
	if name == "" || !beginsWithAny(strings.TrimLeft(after, " \t"), ":=") {
		r.giveUp(start, "a key in double quotes belongs here",
			"delete this, or make it a key and a value")
		return
	}
	r.at = len(r.text) - len(after)
	r.last = r.at
	r.fault(start, badQuotes, quotesAdvice, edit{start, r.at, jsonedit.Quote(name)})
}

// word reads a value that has no opening quotation mark or bracket.
func (r *reader) word() {
	start := r.at
	const maxLength = 500 // a longer one is not text that lacks its quotes
	word := r.rest()[:min(len(r.rest()), maxLength)]
	if i := strings.IndexAny(word, ",;}]\r\n"); i >= 0 {
		word = word[:i]
	}
	first := word
	ends := func(c rune) bool {
		return unicode.IsSpace(c) || c > unicode.MaxASCII || c == '/' || c == '#'
	}
	if i := strings.IndexFunc(word, ends); i > 0 {
		first = word[:i]
	}
	if _, err := jsonedit.ParseValue(first); err == nil {
		r.at += len(first)
		r.last = r.at
		return
	}
	if literal(first) != "" {
		word = first
	}
	word = strings.TrimRight(word, " \t")
	r.at += len(word)
	r.last = r.at
	switch text := strings.TrimSuffix(word, `"`); {
	case literal(word) != "":
		r.fault(start, "JSON has only true, false and null, in small letters", "write "+literal(word),
			edit{start, r.at, literal(word)})
	case beginsWithAny(word, "0123456789+-.") && !strings.Contains(word, "/"):
		r.fault(start, "this is not a number as JSON writes them",
			"write plain digits, with no unit, + or leading zero; or put text in quotes")
	case text == "", text == "undefined", text == "NaN", len(word) == maxLength,
		strings.ContainsAny(text, "\"\\:{[<$#"), strings.Contains(text, "//"):
		r.giveUp(start, "this is not a JSON value", "put text in double quotes")
	default:
		r.fault(start, badQuotes, quotesAdvice, edit{start, r.at, jsonedit.Quote(text)})
	}
}

// literal returns JSON's spelling of another language's true, false or null.
func literal(word string) string {
	if word == "None" {
		return "null"
	}
	switch word = strings.ToLower(strings.TrimPrefix(word, "$")); word {
	case "true", "false", "null":
		return word
	case "nil":
		return "null"
	}
	return ""
}
