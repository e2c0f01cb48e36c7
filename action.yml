name: Likelier
description: Report typos in prose, comments and docstrings as annotations.
branding:
  icon: check
  color: blue

inputs:
  paths:
    description: Files and folders to check, one a line.
    default: "."
  exclude:
    description: Patterns of .gitignore to skip, one a line.
    default: ""
  since:
    description: Report only lines that have changed since this revision. Check out with fetch-depth 0.
    default: ""
  strict:
    description: Also report unknown words. true or false.
    default: ""
  identifiers:
    description: Report typos in names, strings, examples, data and file names, as by default. true or false.
    default: ""
  model:
    description: The language, or several such as en,de. By default, that of the project's settings.
    default: ""
  extras:
    description: Extras to install, with commas between. A language needs languages, and zh needs neural.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    # The kernel is slow to compile, so its wheel is kept under a hash of the source.
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find src/likelier models pyproject.toml setup.py -type f ! -name en.likelier | sort |
          git hash-object --stdin-paths | git hash-object --stdin)
        echo "key=likelier-$RUNNER_OS-$RUNNER_ARCH-cp313-$hash" >> "$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/likelier-wheel
        key: ${{ steps.source.outputs.key }}

    # With -I, no module of the checked project can stand in for venv, pip or Likelier.
    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        CACHED: ${{ steps.cache.outputs.cache-hit }}
        EXTRAS: ${{ inputs.extras }}
      run: |
        cd "$RUNNER_TEMP"
        "$PYTHON" -I -m venv likelier
        python=$RUNNER_TEMP/likelier/bin/python
        if [ "$RUNNER_OS" = Windows ]; then python=$RUNNER_TEMP/likelier/Scripts/python.exe; fi
        if [ "$CACHED" != true ]; then
          "$python" -I -m pip wheel --quiet --no-deps --wheel-dir likelier-wheel "$GITHUB_ACTION_PATH"
        fi
        wheels=(likelier-wheel/*.whl)
        "$python" -I -m pip install --quiet "${wheels[0]}${EXTRAS:+[${EXTRAS//[[:space:]]/}]}"
        echo "python=$python" >> "$GITHUB_OUTPUT"

    # Saved now, because a job that finds a typo fails, and would save nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/likelier-wheel
        key: ${{ steps.source.outputs.key }}

    - id: check
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        PATHS: ${{ inputs.paths }}
        EXCLUDE: ${{ inputs.exclude }}
        SINCE: ${{ inputs.since }}
        STRICT: ${{ inputs.strict }}
        IDENTIFIERS: ${{ inputs.identifiers }}
        MODEL: ${{ inputs.model }}
        LIKELIER_ACTION: "1" # so that a message names the input that installs an extra
        MSYS_NO_PATHCONV: "1" # Git's bash on Windows would turn the pattern /docs into a path
      run: |
        arguments=(--format=github)
        switch() {
          case $2 in
            true) arguments+=("--$1") ;;
            false) arguments+=("--no-$1") ;;
            "") ;;
            *) echo "::error::The input $1 must be true or false."; exit 2 ;;
          esac
        }
        each_line() {
          while read -r line; do
            if [ -n "$line" ]; then arguments+=("$1$line"); fi
          done <<< "$2"
        }
        switch strict "$STRICT"
        switch identifiers "$IDENTIFIERS"
        each_line --model= "$MODEL"
        each_line --since= "$SINCE"
        each_line --exclude= "$EXCLUDE"
        arguments+=(--)
        each_line "" "$PATHS"
        "$PYTHON" -I -m likelier check "${arguments[@]}"
