package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"ccdial/internal/human"
	"ccdial/permit/policy"
)

// longestBatchLine leaves room for a Write call with its whole file.
const longestBatchLine = 16 << 20

type batchAnswerJSON struct {
	decisionJSON
	Caveats []string `json:"caveats,omitempty"`
	Expect  string   `json:"expect,omitempty"`
	OK      *bool    `json:"ok,omitempty"`
}

// checkBatch answers each line as soon as it has been read, so that another
// program can hold a conversation with it.
func checkBatch(c *call, rules *policy.Policy) error {
	input, err := c.batchInput()
	if err != nil {
		return err
	}
	defer input.Close()
	reader := bufio.NewReaderSize(input, 64<<10)
	if start, _ := reader.Peek(2); string(start) == "\xff\xfe" || string(start) == "\xfe\xff" {
		return errors.New("the input is in UTF-16; save it as UTF-8")
	}

	misses, faults := 0, 0
	for number := 1; ; number++ {
		if reader.Buffered() == 0 {
			c.out.Flush()
		}
		line, err := readBatchLine(reader)
		if err == io.EOF {
			break
		}
		met := true
		if err == nil && line != "" {
			met, err = c.answerBatchLine(rules, line, number)
		} else if err == bufio.ErrTooLong {
			err = errors.New("it is longer than 16 MiB")
		} else if err != nil {
			return err
		}
		if !met {
			misses++
		}
		if err != nil {
			faults++
			message := c.shownText(fmt.Sprintf("line %d: %v", number, err))
			c.printJSONLine(struct {
				Error string `json:"error"`
			}{message})
			c.complain("error", message)
		}
	}
	if misses > 0 {
		return fmt.Errorf("%s not decided as expected", human.Plural(misses, "call was", "calls were"))
	}
	if faults > 0 {
		return failed
	}
	return nil
}

func (c *call) batchInput() (io.ReadCloser, error) {
	switch {
	case len(c.args) > 1:
		return nil, usagef("--batch takes at most one file")
	case len(c.args) == 0 || c.args[0] == "-":
		return io.NopCloser(c.Stdin), nil
	}
	return os.Open(c.args[0])
}

// readBatchLine returns the next line, trimmed. It passes over the rest of one that is too long.
func readBatchLine(reader *bufio.Reader) (string, error) {
	var line strings.Builder
	for {
		chunk, err := reader.ReadSlice('\n')
		if line.Len() <= longestBatchLine {
			line.Write(bytes.TrimPrefix(chunk, []byte("\ufeff")))
		}
		switch {
		case err == bufio.ErrBufferFull:
		case line.Len() > longestBatchLine:
			return "", bufio.ErrTooLong
		case err == io.EOF && line.Len() > 0:
			return strings.TrimSpace(line.String()), nil
		default:
			return strings.TrimSpace(line.String()), err
		}
	}
}

// answerBatchLine prints the answer to a line, and reports whether it is what the line expects.
func (c *call) answerBatchLine(rules *policy.Policy, line string, number int) (met bool, err error) {
	toolCall, expect, err := policy.ParseCase(line)
	if err != nil {
		return true, err
	}
	verdict := rules.Check(toolCall)
	answer := batchAnswerJSON{decisionJSON: c.decisionJSON(verdict.Part), Caveats: c.shownTexts(verdict.Caveats)}
	answer.Expect = cmp.Or(expect, c.value("expect"))
	met = answer.Expect == "" || answer.Expect == answer.Decision
	if answer.Expect != "" {
		answer.OK = &met
	}
	err = c.printJSONLine(answer)
	if !met {
		why := verdict.Reason
		if verdict.Rule != nil {
			why += ": " + verdict.Rule.Text + " (" + rules.Where(verdict.Rule) + ")"
		}
		c.warn("line %d: %s is %s, not %s: %s", number, toolCall, answer.Decision, answer.Expect, why)
	}
	return met, err
}
