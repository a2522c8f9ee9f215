# Add to .gitlab-ci.yml, and set the CI/CD variable OPCOV_DEB_URL
# to where you keep the package that scripts/build-deb made.
opcov:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0" # the diff needs the merge request's base
  before_script:
    - apt-get update -qq
    - apt-get install -qq --no-install-recommends ca-certificates curl
    - curl -fsSL "$OPCOV_DEB_URL" -o /tmp/opcov.deb
    - apt-get install -qq --no-install-recommends /tmp/opcov.deb
  script:
    - >
      opcov scan --link-base "$CI_PROJECT_URL/-/blob/$CI_COMMIT_SHA"
      --format text --format gitlab=opcov-quality.json --format html=opcov.html
    - opcov diff "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-HEAD}" HEAD --fail-on-regression
  artifacts:
    when: always
    paths: [opcov.html]
    reports:
      codequality: opcov-quality.json
