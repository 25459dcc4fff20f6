package main

import (
	"crypto/ed25519"
	"crypto/sha256"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/internal/semver"
	"ccdial/update/manifest"
	"ccdial/update/release/compile"
)

const allPlatforms = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

//go:embed install.sh
var installScript string

//go:embed install.ps1
var windowsInstallScript string

// A release is what the flags of build ask for.
type release struct {
	version   string
	feed      *url.URL           // ends in a slash
	key       ed25519.PrivateKey // nil to reproduce the binaries without signing
	trusted   string             // the public keys to build in
	out       string
	platforms []string
}

func build(args []string) error {
	r, err := parseRelease(args)
	if err != nil {
		return err
	}
	if entries, _ := os.ReadDir(r.out); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; a release is all the files of one folder", r.out)
	}
	m := manifest.Manifest{Format: manifest.Format, Product: manifest.Product, Version: r.version}
	for _, platform := range r.platforms {
		binary, err := r.buildBinary(platform)
		if err != nil {
			return err
		}
		fmt.Printf("%s  %s  %.1f MB\n", binary.SHA256, path.Base(binary.URL), float64(binary.Size)/1e6)
		m.Binaries = append(m.Binaries, binary)
	}
	return r.describe(m)
}

func parseRelease(args []string) (r release, err error) {
	flags := flag.NewFlagSet("build", flag.ExitOnError)
	version := flags.String("version", "", "the `version`, as in 1.2.3 or v1.2.3")
	feed := flags.String("feed", "", "the HTTPS `URL` of the folder that will hold the latest manifest")
	keyFile := flags.String("key", "",
		"the `file` of the private key that signs; without it, no manifest is written")
	trust := flags.String("trust", "", "further public `keys` to accept updates from, separated by commas")
	platforms := flags.String("platforms", allPlatforms, "the `platforms` to build")
	flags.StringVar(&r.out, "out", "dist", "the `folder` to write")
	flags.Parse(args)
	if flags.NArg() > 0 {
		return r, fmt.Errorf("unexpected %q\n%s", flags.Arg(0), usage)
	}

	r.version = strings.TrimPrefix(*version, "v")
	r.platforms = strings.Split(*platforms, ",")
	if !semver.IsPlain(r.version) {
		return r, errors.New("-version must be three numbers, as in 1.2.3")
	}
	for _, platform := range r.platforms {
		if !slices.Contains(strings.Split(allPlatforms, ","), platform) {
			return r, fmt.Errorf("-platforms takes some of %s", allPlatforms)
		}
	}
	// The address goes into a linker flag and into a quoted word of the install script.
	r.feed, err = url.Parse(strings.TrimSuffix(*feed, "/") + "/")
	isHTTPS := err == nil && r.feed.Scheme == "https" && r.feed.Host != ""
	if !isHTTPS || r.feed.User != nil || strings.ContainsAny(*feed, ` '"\?#`) {
		return r, errors.New("-feed must be the plain https:// URL of a folder")
	}
	if *keyFile != "" {
		if r.key, err = readKey(*keyFile); err != nil {
			return r, err
		}
	}
	r.trusted, err = trustedKeys(r.key, *trust)
	return r, err
}

// trustedKeys lists the signing key and the others in a fixed order, so that
// the binary does not depend on which of them signs.
func trustedKeys(signer ed25519.PrivateKey, others string) (string, error) {
	keys, err := manifest.ParseKeys(others)
	if err != nil {
		return "", fmt.Errorf("-trust: %w", err)
	}
	if signer != nil {
		keys = append(keys, signer.Public().(ed25519.PublicKey))
	}
	if len(keys) == 0 {
		return "", errors.New("a release needs -key, or -trust to reproduce one")
	}
	var encoded []string
	for _, key := range keys {
		encoded = append(encoded, manifest.FormatKey(key))
	}
	slices.Sort(encoded)
	return strings.Join(slices.Compact(encoded), ","), nil
}

func (r release) buildBinary(platform string) (manifest.Binary, error) {
	system, arch, _ := strings.Cut(platform, "/")
	name := strings.Join([]string{manifest.Product, r.version, system, arch}, "-")
	if system == "windows" {
		name += ".exe"
	}
	program := compile.Program{Output: filepath.Join(r.out, name), OS: system, Arch: arch, Stamps: []string{
		compile.Module() + "/update.version=" + r.version,
		compile.Module() + "/update.feed=" + r.feed.String(),
		compile.Module() + "/update.keys=" + r.trusted,
	}}
	if err := program.Build(); err != nil {
		return manifest.Binary{}, err
	}
	data, err := os.ReadFile(program.Output)
	if err != nil {
		return manifest.Binary{}, err
	}
	sum := fmt.Sprintf("%x", sha256.Sum256(data))
	return manifest.Binary{Platform: platform, URL: r.reference(name), Size: int64(len(data)), SHA256: sum}, nil
}

// reference returns a file's address relative to the feed. On GitHub that leads
// to the release's own tag, since "latest" may move on between two requests.
func (r release) reference(name string) string {
	if strings.HasSuffix(r.feed.Path, "/releases/latest/download/") {
		return "../../download/v" + r.version + "/" + name
	}
	return name
}

// describe writes the checksums, the install scripts and the manifest.
func (r release) describe(m manifest.Manifest) error {
	var sums, cases, windowsCases strings.Builder
	for _, binary := range m.Binaries {
		fmt.Fprintf(&sums, "%s  %s\n", binary.SHA256, path.Base(binary.URL))
		address := r.feed.JoinPath(binary.URL)
		if strings.HasPrefix(binary.Platform, "windows/") {
			fmt.Fprintf(&windowsCases, "    '%s' = '%s', '%s'\n", binary.Platform, address, binary.SHA256)
		} else {
			fmt.Fprintf(&cases, "    %s) url='%s' sha256=%s ;;\n", binary.Platform, address, binary.SHA256)
		}
	}
	const platformsMark = "    # The release command puts each platform's line here.\n"
	files := map[string][]byte{
		"SHA256SUMS":  []byte(sums.String()),
		"install.sh":  []byte(strings.Replace(installScript, platformsMark, cases.String(), 1)),
		"install.ps1": []byte(strings.Replace(windowsInstallScript, platformsMark, windowsCases.String(), 1)),
	}
	if r.key != nil {
		signed, err := m.Sign(r.key)
		if err != nil {
			return err
		}
		files[manifest.FileName] = signed
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(r.out, name), data, 0o666); err != nil {
			return err
		}
	}
	return nil
}
