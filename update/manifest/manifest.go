// Package manifest signs and verifies the file that describes a release.
//
// The file is one line that holds an Ed25519 signature, then the JSON that it
// signs. That JSON names the product, the version and each platform's binary by
// size and hash, so a signature cannot be moved to another file, version or
// platform. Nothing is parsed until its exact bytes have been verified.
package manifest

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccdial/internal/semver"
)

const (
	// FileName is the manifest's name in a feed.
	FileName = "manifest.txt"

	// Format and Product are what this release understands in the fields of those names.
	Format  = 1
	Product = "ccdial"

	signaturePrefix = "ed25519 "
)

// A Manifest describes one release.
type Manifest struct {
	Format   int      `json:"format"`
	Product  string   `json:"product"`
	Version  string   `json:"version"`
	Binaries []Binary `json:"binaries"`
}

// A Binary is the program for one platform.
type Binary struct {
	Platform string `json:"platform"` // such as linux/amd64
	URL      string `json:"url"`      // relative to the manifest's own
	Size     int64  `json:"size"`
	SHA256   string `json:"sha256"`
}

// Sign returns the contents of the manifest's file.
func (m Manifest) Sign(key ed25519.PrivateKey) ([]byte, error) {
	body, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return nil, err
	}
	body = append(body, '\n')
	signature := base64.StdEncoding.EncodeToString(ed25519.Sign(key, body))
	return append([]byte(signaturePrefix+signature+"\n"), body...), nil
}

// Verify returns the manifest in file, if one of keys signed it.
func Verify(file []byte, keys []ed25519.PublicKey) (Manifest, error) {
	line, body, _ := bytes.Cut(file, []byte("\n"))
	encoded, signed := strings.CutPrefix(string(line), signaturePrefix)
	signature, err := base64.StdEncoding.DecodeString(encoded)
	if !signed || err != nil {
		return Manifest{}, errors.New("the feed did not send a signed manifest")
	}
	signedBy := func(key ed25519.PublicKey) bool { return ed25519.Verify(key, body, signature) }
	if !slices.ContainsFunc(keys, signedBy) {
		return Manifest{}, errors.New("the manifest's signature matches none of the keys built into this ccdial")
	}
	var m Manifest
	err = json.Unmarshal(body, &m)
	switch {
	case m.Format > Format:
		return Manifest{}, errors.New("the manifest is too new for this ccdial; install the release by hand")
	case err != nil:
		return Manifest{}, fmt.Errorf("the manifest is malformed: %w", err)
	case m.Product != Product:
		return Manifest{}, fmt.Errorf("the manifest is for %q, not for %s", m.Product, Product)
	case !semver.IsPlain(m.Version):
		return Manifest{}, fmt.Errorf("the manifest's version, %q, is not of the form 1.2.3", m.Version)
	}
	return m, nil
}

// For returns the binary for a platform.
func (m Manifest) For(platform string) (Binary, error) {
	for _, binary := range m.Binaries {
		if binary.Platform == platform {
			return binary, nil
		}
	}
	return Binary{}, fmt.Errorf("release %s has no binary for %s", m.Version, platform)
}

// FormatKey returns a public key as [ParseKeys] reads it.
func FormatKey(key ed25519.PublicKey) string { return base64.StdEncoding.EncodeToString(key) }

// ParseKeys reads public keys separated by commas.
func ParseKeys(list string) ([]ed25519.PublicKey, error) {
	var keys []ed25519.PublicKey
	for _, encoded := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' }) {
		key, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded))
		if err != nil || len(key) != ed25519.PublicKeySize {
			return nil, fmt.Errorf("key %d is not a public key made by keygen", len(keys)+1)
		}
		keys = append(keys, key)
	}
	return keys, nil
}

// Newer reports whether both versions are valid and a is above b.
func Newer(a, b string) bool {
	return semver.IsPlain(a) && semver.IsPlain(b) && semver.Compare(a, b) > 0
}
