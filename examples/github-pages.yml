# Builds an archive and publishes it on GitHub Pages. docs/publishing.md explains each step.
# Save it in your project as .github/workflows/publish.yml.
name: Publish

on:
  push:
    branches: [main]
  workflow_dispatch:
    inputs:
      accept_removal:
        description: Take documents whose scans are gone off the site
        type: boolean
        default: false

permissions:
  contents: read

# One run at a time, so that each starts from the cache of the one before.
concurrency:
  group: publish
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    outputs:
      status: ${{ steps.build.outputs.status }}
      lock: ${{ steps.build.outputs.lock }}
    steps:
      - uses: actions/checkout@v6
        with:
          # Otherwise, running an old workflow again would publish pages that are withheld by now.
          ref: main
          lfs: true
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install vendor/archive_ingest-*.whl

      # Whoever can read the repository can read this cache, and .ingest/ can hold withheld text.
      - uses: actions/cache/restore@v5
        id: restore
        with:
          path: |
            site
            .ingest
          key: ingest-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ingest-

      - name: Build
        id: build
        timeout-minutes: 330 # Leaves time to save the work before GitHub ends the job.
        env:
          ACCEPT_REMOVAL: ${{ inputs.accept_removal && 'yes' || '' }}
        run: |
          status=0
          ingest build --strict --json ${ACCEPT_REMOVAL:+--accept-removal} \
            > "$RUNNER_TEMP/report.json" || status=$?
          # Only a build that has finished prints a report, whereas a crash can also give status 1.
          test -s "$RUNNER_TEMP/report.json"
          ingest report
          echo "status=$status" >> "$GITHUB_OUTPUT"
          echo "lock=$(git status --porcelain editorial.lock)" >> "$GITHUB_OUTPUT"

      - uses: actions/cache/save@v5
        if: always() && steps.build.outcome != 'skipped'
        with:
          path: |
            site
            .ingest
          key: ${{ steps.restore.outputs.cache-primary-key }}

      # Never upload report/, which can show withheld pages.
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v5
        id: deploy

  # Fails the run without holding up the site, so that a withheld page always leaves at once.
  attention:
    needs: build
    if: needs.build.outputs.status != '0' || needs.build.outputs.lock != ''
    runs-on: ubuntu-latest
    steps:
      - if: needs.build.outputs.status == '1'
        run: echo "::error::Some scans or transcripts failed. The build's log names them."
      - if: needs.build.outputs.status == '3'
        run: echo "::error::Pages await review. Run 'ingest review', and commit the result."
      - if: needs.build.outputs.lock != ''
        run: echo "::error::editorial.lock is out of date. Run 'ingest build', and commit it."
      - run: exit 1
