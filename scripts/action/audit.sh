#!/usr/bin/env bash
# The GitHub Action's second step: runs the audit, and writes its report to the job summary.
set -euo pipefail
read -r -d '' -a words <<<"$FLAGS" || true

# The report quotes pages, whose text must not be taken for workflow commands.
pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$pause"
rm -f "$OUT/report.md"
status=0
pwg audit --sites="$SITES" --out="$OUT" ${words[@]+"${words[@]}"} || status=$?
echo "::$pause::"

if [ -f "$OUT/report.md" ]; then
  # GitHub drops a summary of more than 1 MiB.
  head -c 1000000 "$OUT/report.md" >>"$GITHUB_STEP_SUMMARY"
else
  printf '## pwg audit\n\nThe audit did not run. The log of this step says why.\n' >>"$GITHUB_STEP_SUMMARY"
fi
exit "$status"
