package main

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"ccdial/internal/paths"
	"ccdial/internal/safefile"
	"ccdial/update/manifest"
)

// keygen writes a new private key to path and prints its public key.
func keygen(path string) error {
	if inRepository(filepath.Dir(paths.Real(path))) {
		return fmt.Errorf("%s lies in a git repository, where a private key could be committed; "+
			"choose a path outside it", path)
	}
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	encoded, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		return err
	}
	file := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded})
	err = safefile.Replace(safefile.Change{Path: path, New: file, Private: true})
	if errors.Is(err, safefile.ErrMoved) {
		return fmt.Errorf("%s exists already, and a key is never overwritten", path)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "The private key is in %s. Its public key:\n", path)
	fmt.Println(manifest.FormatKey(public))
	return nil
}

func inRepository(folder string) bool {
	if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
		return true
	}
	parent := filepath.Dir(folder)
	return parent != folder && inRepository(parent)
}

func readKey(path string) (ed25519.PrivateKey, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if block, _ := pem.Decode(file); block != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
		if key, ok := parsed.(ed25519.PrivateKey); ok {
			return key, nil
		}
	}
	return nil, fmt.Errorf("%s is not an Ed25519 private key in PEM form, as keygen makes", path)
}
