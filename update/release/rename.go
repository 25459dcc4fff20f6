package main

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ccdial/update/manifest"
)

// rename gives the module in root a new path, in go.mod and in every import. Nothing else spells
// that path: the code that needs it asks compile.Module. It writes only once every file is read.
func rename(root, from, address string) error {
	to := strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(address, "https://"), "/"), ".git")
	// Go names an installed program after the last part.
	shape := `^[a-z0-9-]+(\.[a-z0-9-]+)+(/[\w.~-]+)*/` + manifest.Product + `$`
	if !regexp.MustCompile(shape).MatchString(to) {
		return fmt.Errorf("%q is not an address such as example.com/you/%s", address, manifest.Product)
	}
	goMod := filepath.Join(root, "go.mod")
	data, err := os.ReadFile(goMod)
	if err != nil || !bytes.HasPrefix(data, []byte("module "+from)) {
		return errors.New("run this in the top folder of the repository")
	}
	changed := map[string][]byte{goMod: bytes.Replace(data, []byte(from), []byte(to), 1)}

	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && (entry.Name() == "testdata" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case entry.IsDir() || filepath.Ext(path) != ".go":
			return nil
		}
		source, err := withImportsMoved(path, from, to)
		if source != nil {
			changed[path] = source
		}
		return err
	})
	if err != nil {
		return err
	}
	for path, data := range changed {
		if err := os.WriteFile(path, data, 0o666); err != nil {
			return err
		}
	}
	fmt.Printf("The module is now %s. Commit the %d files, and push them with a tag.\n", to, len(changed))
	return nil
}

// withImportsMoved returns a file's new text, or nil if it imports nothing from the module.
func withImportsMoved(path, from, to string) ([]byte, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, source, parser.ImportsOnly)
	if err != nil {
		return nil, err
	}
	moved := false
	for _, spec := range slices.Backward(file.Imports) {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if strings.HasPrefix(imported, from+"/") {
			start := files.Position(spec.Path.Pos()).Offset + len(`"`)
			source = slices.Replace(source, start, start+len(from), []byte(to)...)
			moved = true
		}
	}
	if !moved {
		return nil, nil
	}
	return format.Source(source) // which sorts the imports again
}
