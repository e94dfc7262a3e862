name: Skillsight
description: Check agent skills, and say what a pull request changes for each coding agent.
branding:
  icon: eye
  color: blue

inputs:
  since:
    description: >-
      Report only what is new since this git revision. By default it is the base of the pull
      request. If it is empty, every finding is reported.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  fail-on:
    description: The mildest finding that fails the step. One of error, warning, hint and never.
    default: error
  paths:
    description: The skills or folders to check, one on each line. By default the whole project.
    default: ""
  exclude:
    description: Patterns to pass over, one on each line, as in a .gitignore.
    default: ""
  host:
    description: The one agent to consider, or claude-ai for the rules of an upload.
    default: ""
  sarif-file:
    description: Also write all findings, old ones included, to this file for code scanning.
    default: ""
  working-directory:
    description: The folder to check from.
    default: .

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install Skillsight
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/skillsight"
        "$RUNNER_TEMP/skillsight/bin/pip" install --quiet \
          --constraint "$GITHUB_ACTION_PATH/requirements.lock" "$GITHUB_ACTION_PATH"

    - name: Check the skills
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SINCE: ${{ inputs.since }}
        FAIL_ON: ${{ inputs.fail-on }}
        PATHS: ${{ inputs.paths }}
        EXCLUDE: ${{ inputs.exclude }}
        AGENT: ${{ inputs.host }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action" "$RUNNER_TEMP/skillsight/bin/skillsight"
