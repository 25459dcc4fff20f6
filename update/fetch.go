package update

import (
	"bytes"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"runtime"
	"time"

	"ccdial/update/manifest"
)

const (
	maxManifestSize   = 64 << 10
	manifestTimeLimit = time.Minute
	maxRedirects      = 10
)

// fetchManifest returns the feed's verified manifest, and records the outcome,
// a failure too, as the latest check.
func (u *Updater) fetchManifest(ctx context.Context) (manifest.Manifest, error) {
	release, err := u.readManifest(ctx)
	if !errors.Is(ctx.Err(), context.Canceled) {
		u.recordCheck(release.Version, err)
	}
	return release, err
}

func (u *Updater) readManifest(ctx context.Context) (manifest.Manifest, error) {
	trusted, err := manifest.ParseKeys(u.keys)
	if err != nil {
		return manifest.Manifest{}, err
	}
	ctx, cancel := withLimit(ctx, manifestTimeLimit)
	defer cancel()
	var file bytes.Buffer
	if err := u.download(ctx, manifest.FileName, maxManifestSize, &file); err != nil {
		return manifest.Manifest{}, err
	}
	return manifest.Verify(file.Bytes(), trusted)
}

// withLimit is context.WithTimeout with a cause that a user can read.
func withLimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("stopped after %v", limit))
}

// downloadOnce copies a file of at most limit bytes from the feed to w.
func (u *Updater) downloadOnce(ctx context.Context, reference string, limit int64, w io.Writer) error {
	address, err := url.Parse(u.feed)
	if err == nil {
		address, err = address.JoinPath("/").Parse(reference)
	}
	if err != nil || address.Scheme != "https" {
		return errors.New("the feed's address is not an https:// URL")
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(u.stallLimit, func() {
		cancel(fmt.Errorf("the server sent nothing for %v", u.stallLimit))
	})
	defer watchdog.Stop()
	failed := func(err error) error {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return fmt.Errorf("cannot download from %s: %w", address.Host, explain(err))
	}

	body, err := u.get(ctx, address)
	if err != nil {
		return failed(err)
	}
	defer body.Close()
	buffer := make([]byte, 64<<10)
	for size := int64(0); ; {
		n, err := body.Read(buffer)
		watchdog.Reset(u.stallLimit)
		size += int64(n)
		if size > limit {
			return failed(fmt.Errorf("the server sent more than the %d bytes allowed", limit))
		}
		if _, err := w.Write(buffer[:n]); err != nil {
			return err
		}
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return failed(err)
		}
	}
}

// get follows redirects to any host, since the signature is what is trusted,
// but never off HTTPS. It sends nothing about the user.
func (u *Updater) get(ctx context.Context, address *url.URL) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", manifest.Product+"/"+u.version)
	client := http.Client{
		Transport: &http.Transport{
			Proxy:                  http.ProxyFromEnvironment,
			TLSClientConfig:        u.tls,
			DisableKeepAlives:      true,
			MaxResponseHeaderBytes: 64 << 10,
		},
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if next.URL.Scheme != "https" {
				return errors.New("refused a redirect to an address that is not HTTPS")
			}
			if len(via) > maxRedirects {
				return errors.New("too many redirects")
			}
			return nil
		},
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, refusalOf(response, u.Now())
	}
	return response.Body, nil
}

// explain rewords a network error as its cause, and drops the URL, which may
// hold a mirror's password or a storage host's token.
func explain(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	_, noRoots := errors.AsType[x509.SystemRootsError](err)
	_, unknownIssuer := errors.AsType[x509.UnknownAuthorityError](err)
	switch {
	case noRoots || (unknownIssuer && !hasCertificates()):
		return errors.New("this system has no CA certificates; " +
			"install its ca-certificates package, or point SSL_CERT_FILE at a bundle")
	case unknownIssuer:
		return errors.New("the server's certificate comes from an authority that this system does not trust")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errCutOff
	}
	if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op == "dial" {
		return fmt.Errorf("no connection (%w)", dial.Err)
	}
	return err
}

var errCutOff = errors.New("the download was cut off")

func hasCertificates() bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return true // the system verifies, and does not list what it trusts
	}
	pool, err := x509.SystemCertPool()
	return err == nil && !pool.Equal(x509.NewCertPool())
}

// Fetch returns the signed release for another machine's platform, such as linux/arm64. It is
// never an older one than is running.
func (u *Updater) Fetch(ctx context.Context, platform string) ([]byte, error) {
	ctx, cancel := withLimit(ctx, TimeLimit)
	defer cancel()
	release, err := u.readManifest(ctx)
	if err != nil {
		return nil, err
	}
	if manifest.Newer(u.version, release.Version) {
		return nil, fmt.Errorf("the feed has %s, which is older than this ccdial", release.Version)
	}
	binary, err := release.For(platform)
	if err != nil {
		return nil, err
	}
	var contents bytes.Buffer
	if err := u.downloadBinary(ctx, binary, &contents, func(int64) {}); err != nil {
		return nil, err
	}
	return contents.Bytes(), nil
}
