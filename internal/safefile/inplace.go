package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// A recovery copy is this line, the old contents and the new contents. The
// numbers are the format's version and the length of the old contents.
const (
	recoveryHeader  = "ccdial recovery %d %d\n"
	recoveryVersion = 1
	maxRecovery     = 1 << 30
)

// Recover puts back the old contents of a file that a killed [Replace] left
// half written, from the copy at recovery, and reports whether it had to. It
// leaves alone a file that is whole or that someone has edited since. The
// caller holds the file's lock; without a copy, the call costs one failed open.
func Recover(path, recovery string) (bool, error) {
	saved, err := ReadIfThere(recovery, maxRecovery)
	if err != nil || saved == nil {
		return false, err
	}
	before, after, err := parseRecovery(saved)
	if err != nil {
		return false, withPath(recovery, err)
	}
	current, err := ReadForSave(path, maxRecovery)
	if err != nil {
		return false, err
	}
	torn := isTorn(current, before, after)
	if torn {
		if err := restore(path, current, before); err != nil {
			return false, withPath(path, err)
		}
	}
	return torn, withPath(recovery, os.Remove(recovery))
}

func parseRecovery(saved []byte) (before, after []byte, err error) {
	var version, size int
	reader := bytes.NewReader(saved)
	_, err = fmt.Fscanf(reader, recoveryHeader, &version, &size)
	if version > recoveryVersion {
		return nil, nil, errors.New("was written by a newer ccdial")
	}
	if err != nil || size < 0 || size > reader.Len() {
		return nil, nil, errors.New("is not a recovery copy; delete it to go on")
	}
	body := saved[len(saved)-reader.Len():]
	return body[:size], body[size:], nil
}

// isTorn reports whether current is part of the way from before to after:
// each byte comes from one of the two, or is a zero that a power cut left.
func isTorn(current, before, after []byte) bool {
	if current == nil || bytes.Equal(current, before) || bytes.Equal(current, after) {
		return false
	}
	if len(current) < min(len(before), len(after)) || len(current) > max(len(before), len(after)) {
		return false
	}
	for i, b := range current {
		isOld := i < len(before) && b == before[i]
		isNew := i < len(after) && b == after[i]
		if b != 0 && !isOld && !isNew {
			return false
		}
	}
	return true
}

func restore(path string, current, before []byte) error {
	file, _, err := openHolding(path, os.O_RDWR, current)
	if err != nil {
		return err
	}
	defer file.Close()
	return save{}.overwrite(file, len(current), before)
}

func (s save) writeInPlace() error {
	if err := s.perform(step{"copy", s.keepRecovery}); err != nil {
		return fmt.Errorf("can only be written in place, and no recovery copy could be kept: %w", err)
	}
	file, _, err := openHolding(s.Path, os.O_RDWR, s.Old)
	if err == nil {
		defer file.Close()
		err = s.overwrite(file, len(s.Old), s.New)
		// If the old bytes cannot be put back either, the copy has to stay.
		if err != nil && (save{}).overwrite(file, len(s.Old), s.Old) != nil {
			return err
		}
	}
	os.Remove(s.Recovery)
	return err
}

func (s save) keepRecovery() error {
	if s.Recovery == "" {
		return errors.New("no place was given for it")
	}
	if err := MakeStateFolder(filepath.Dir(s.Recovery)); err != nil {
		return err
	}
	header := fmt.Appendf(nil, recoveryHeader, recoveryVersion, len(s.Old))
	contents := bytes.Join([][]byte{header, s.Old, s.New}, nil)
	return Replace(Change{Path: s.Recovery, New: contents, Private: true})
}

// overwrite gives a file of the given size new contents. The added tail goes
// first, so that a full disk is met before any old byte is touched.
func (s save) overwrite(file *os.File, size int, data []byte) error {
	split := min(size, len(data))
	return s.perform(
		step{"grow", func() error { return writeAt(file, data[split:], split) }},
		step{"overwrite", func() error { return writeAt(file, data[:split], 0) }},
		step{"shrink", func() error { return file.Truncate(int64(len(data))) }},
		step{"flush", file.Sync},
	)
}

func writeAt(file *os.File, data []byte, offset int) error {
	_, err := file.WriteAt(data, int64(offset))
	return err
}
