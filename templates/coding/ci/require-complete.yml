# Fails a pull request whose required checks fail, or that the completion gate does not find complete.
# Copy this file to .github/workflows/.
name: Require complete
on: pull_request
permissions:
  contents: read
env:
  # Where world.json is in the repository.
  VILLAGE_DIR: village
jobs:
  complete:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false
      - name: Install
        env:
          # The git URL or tarball that you install Village from.
          VILLAGE_PACKAGE: ${{ vars.VILLAGE_PACKAGE }}
        run: |
          sudo apt-get update
          sudo apt-get install -y bubblewrap
          # On Ubuntu 24.04, AppArmor blocks bubblewrap until its profile is loaded. Later releases load it themselves.
          if ! bwrap --unshare-net --ro-bind / / true; then
            sudo apt-get install -y apparmor-profiles
            sudo apparmor_parser -r /usr/share/apparmor/extra-profiles/bwrap-userns-restrict
          fi
          npm install --global "$VILLAGE_PACKAGE"
          # Checks run with no network, so install what your tests need here.
          if [ -f package-lock.json ]; then npm ci --ignore-scripts; fi
      - name: Run the required checks
        run: |
          # The checkout is a merge whose first parent is the base branch. The workspace comes from there, so that
          # the change cannot drop a check, lower its own thresholds or rewrite a prompt.
          mkdir "$RUNNER_TEMP/base"
          git archive HEAD^1 | tar -x -C "$RUNNER_TEMP/base"
          village run --require-checks --workspace "$RUNNER_TEMP/base/$VILLAGE_DIR" --work-dir .
      - name: Ask the gate
        # This step needs a chat model and a decision model. The one above needs neither.
        if: vars.OPENAI_MODEL != ''
        env:
          TASK: "${{ github.event.pull_request.title }}\n\n${{ github.event.pull_request.body }}"
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          OPENAI_MODEL: ${{ vars.OPENAI_MODEL }}
          TYPESAFE_API_KEY: ${{ secrets.TYPESAFE_API_KEY }}
        run: |
          base=$RUNNER_TEMP/base
          # Without the fixer, what is assessed is the change as it was sent.
          village agent rm fixer --workspace "$base/$VILLAGE_DIR"
          # This leaves the files as they are, and makes `git diff` show the change.
          git reset --quiet --intent-to-add HEAD^1
          printf '%s' "$TASK" | village run --require-complete --workspace "$base/$VILLAGE_DIR" --work-dir . \
            "Assess the change that is already made in the work folder. This is what it was meant to do:" -
