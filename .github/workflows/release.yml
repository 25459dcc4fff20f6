# Publishes a release for each tag such as v1.2.3; docs/dev/releasing.md has the set-up.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: write

jobs:
  publish:
    runs-on: ubuntu-latest
    environment: release
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: 1.26.x
          cache: false
      - run: go test ./...
      - name: Build and sign
        env:
          SIGNING_KEY: ${{ secrets.CCDIAL_SIGNING_KEY }}
          TRUSTED_KEYS: ${{ vars.CCDIAL_TRUSTED_KEYS }}
        run: |
          key=$(mktemp)
          trap 'rm -f "$key"' EXIT
          printenv SIGNING_KEY >"$key"
          unset SIGNING_KEY
          go run ./update/release build -version "$GITHUB_REF_NAME" -key "$key" -trust "$TRUSTED_KEYS" \
            -feed "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/latest/download"
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
