# Save as .github/workflows/opcov.yml, and set the repository variable OPCOV_DEB_URL
# to where you keep the package that scripts/build-deb made.
name: Op coverage
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  opcov:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # a pull request's merge commit, and its base

      - name: Install opcov
        env:
          URL: ${{ vars.OPCOV_DEB_URL }}
        run: |
          curl -fsSL "$URL" -o "$RUNNER_TEMP/opcov.deb"
          sudo apt-get update -qq
          sudo apt-get install -qq --no-install-recommends "$RUNNER_TEMP/opcov.deb"

      - name: Report
        run: >
          opcov scan --link-base "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_SHA"
          --format github --format markdown="$GITHUB_STEP_SUMMARY" --format html=opcov.html

      - uses: actions/upload-artifact@v4
        with:
          name: opcov
          path: opcov.html

      - name: Fail if anything got worse
        if: github.event_name == 'pull_request'
        run: >
          opcov diff HEAD^ HEAD --fail-on-regression
          --link-base "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_SHA"
          --format text --format markdown="$GITHUB_STEP_SUMMARY"
