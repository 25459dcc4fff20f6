name: Catalogue

on:
  schedule:
    - cron: '17 5 * * 1'
  workflow_dispatch:
    inputs:
      release:
        description: The release of Claude Code, such as 2.1.358
        default: latest

permissions:
  contents: read

jobs:
  compare:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: 1.26.x
      - name: Install bubblewrap, and let it make user namespaces
        run: |
          sudo apt-get -qq update
          sudo apt-get -qq install -y bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Compare the release with the catalogue
        shell: bash
        env:
          RELEASE: ${{ inputs.release || 'latest' }}
        run: go run ./testscript/catalogue "$RELEASE" | tee "$RUNNER_TEMP/differences"
      - name: Show what differs
        if: failure()
        run: sed 's/^/    /' "$RUNNER_TEMP/differences" >> "$GITHUB_STEP_SUMMARY"
