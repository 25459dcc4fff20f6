package update

import (
	"bytes"
	"context"
	"fmt"

	"ccdial/update/manifest"
)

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
