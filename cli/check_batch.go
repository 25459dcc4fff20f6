package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/permit/policy"
	"ccdial/report"
)

// maxBatchLine leaves room for a Write call with its whole file.
const maxBatchLine = 16 << 20

var errBatchLineTooLong = errors.New("it is longer than 16 MiB")

// A batch is one run of check --batch.
type batch struct {
	settings *config.Config
	rules    *policy.Policy
	expect   *rule.List // for the lines that expect nothing themselves

	tester *policy.Tester
	// inWords means that the input is a test for people, as its first comment or test shows.
	inWords bool
	caveats []string // given so far

	answered int
	missed   int // of those, how many were not decided as expected
	refused  int // lines that could not be read
}

// checkBatch answers each line as soon as it has been read, so that another
// program can hold a conversation with it.
func checkBatch(a *app, b *batch) error {
	input, err := openBatch(a)
	if err != nil {
		return err
	}
	defer input.Close()
	b.tester = policy.NewTester(b.rules)
	reader := bufio.NewReaderSize(input, 64<<10)
	if start, _ := reader.Peek(2); string(start) == "\xff\xfe" || string(start) == "\xfe\xff" {
		return errors.New("the input is in UTF-16; save it as UTF-8")
	}

	for number := 1; ; number++ {
		if reader.Buffered() == 0 {
			a.out.Flush()
		}
		line, err := readBatchLine(reader)
		switch {
		case err == io.EOF:
			return b.outcome(a)
		case err == errBatchLineTooLong:
			err = b.refuse(a, number, err)
		case err == nil && line != "":
			err = b.answer(a, number, line)
		}
		if err != nil {
			return err
		}
	}
}

func openBatch(a *app) (io.ReadCloser, error) {
	switch {
	case len(a.args) > 1:
		return nil, usagef("--batch takes at most one file")
	case len(a.args) == 0 || a.args[0] == "-":
		return io.NopCloser(a.Stdin), nil
	}
	file, err := os.Open(a.loaded.Abs(a.args[0]))
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", a.args[0], failure.Err)
	}
	return file, err
}

// readBatchLine returns the next line, trimmed. It passes over the rest of one that is too long.
func readBatchLine(reader *bufio.Reader) (string, error) {
	var line strings.Builder
	err := bufio.ErrBufferFull
	for err == bufio.ErrBufferFull {
		var chunk []byte
		chunk, err = reader.ReadSlice('\n')
		if line.Len() <= maxBatchLine {
			line.Write(chunk)
		}
	}
	if line.Len() > maxBatchLine {
		return "", errBatchLineTooLong
	}
	if err == io.EOF && line.Len() > 0 {
		err = nil // the last line need not be ended
	}
	return strings.TrimSpace(strings.TrimPrefix(line.String(), "\ufeff")), err
}

func (b *batch) answer(a *app, number int, line string) error {
	if strings.Contains(line, "\r") {
		return b.refuse(a, number, errors.New("its lines end in CR alone; save the file with LF or CRLF"))
	}
	if !strings.HasPrefix(line, "{") && !strings.HasPrefix(line, "[") {
		return b.answerInWords(a, number, line)
	}
	b.inWords = false
	test, err := policy.ParseCase(b.settings.Catalogue, line)
	if err != nil {
		return b.refuse(a, number, err)
	}
	b.answered++
	answer := report.NewBatchAnswer(b.rules.Check(test.Call), cmp.Or(test.Expect, b.expect))
	if err := a.out.printJSONLine(answer); err != nil {
		return err
	}
	if answer.Missed() {
		b.missed++
		a.warn("line %d: %s", number, answer.DescribeMiss(b.settings.Places, test.Call))
	}
	return nil
}

func (b *batch) answerInWords(a *app, number int, line string) error {
	tested, err := b.tester.Test(line)
	isFirst := b.answered+b.refused == 0
	b.inWords = b.inWords || (!a.shared.json && (tested != nil || (isFirst && err == nil)))
	if err != nil {
		return b.refuse(a, number, err)
	}
	if tested == nil {
		return nil
	}
	b.answered++
	answer := report.NewAssertion(b.settings.Places, number, tested)
	if !answer.OK {
		b.missed++
	}
	if a.shared.json {
		return a.out.printJSONLine(answer)
	}
	a.out.print(answer.Lines()...)
	for _, caveat := range answer.Caveats {
		if !slices.Contains(b.caveats, caveat) {
			b.caveats = append(b.caveats, caveat)
			a.warn("line %d: %s", number, caveat)
		}
	}
	return nil
}

func (b *batch) refuse(a *app, number int, cause error) error {
	b.refused++
	message := fmt.Sprintf("line %d: %v", number, cause)
	var err error
	if !b.inWords {
		err = a.out.printJSONLine(report.BatchError{Error: message})
	}
	a.complain("error", message)
	return err
}

// outcome fails unless there were calls, and all went as expected.
func (b *batch) outcome(a *app) error {
	switch {
	case b.inWords && b.answered > 0:
		a.out.print(report.TestSummary(b.answered-b.missed, b.missed, b.refused))
		return failedIf(b.missed+b.refused > 0)
	case b.missed == 1:
		return errors.New("1 call was not decided as expected")
	case b.missed > 1:
		return fmt.Errorf("%d calls were not decided as expected", b.missed)
	case b.refused > 0:
		return failed
	case b.answered == 0:
		return errors.New("the input holds no calls, so nothing was checked")
	}
	return nil
}
