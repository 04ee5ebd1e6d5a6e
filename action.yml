name: pwg audit
description: Crawl your app in a browser, and fail when its pages, actions or access rules have regressed
branding: {icon: check-circle, color: green}

inputs:
  sites:
    description: The sites file
    default: sites.json
  flags:
    description: More flags for `pwg audit`, separated by spaces
    default: ""
  out:
    description: The folder for the reports
    default: out/audit
  version:
    description: The tag of the release to install. By default the action's own tag, else the latest
    default: ""
  archive:
    description: The path of a release archive to install, in place of downloading one
    default: ""
  token:
    description: The token with which the release is downloaded
    default: ${{ github.token }}

outputs:
  report:
    description: The path of report.json
    value: ${{ inputs.out }}/report.json

runs:
  using: composite
  steps:
    - name: Install pwg
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action/install.sh"'
      env:
        ARCHIVE: ${{ inputs.archive }}
        VERSION: ${{ inputs.version }}
        ACTION_REF: ${{ github.action_ref }}
        GH_REPO: ${{ github.action_repository }}
        GH_TOKEN: ${{ inputs.token }}
    - name: Audit
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action/audit.sh"'
      env:
        SITES: ${{ inputs.sites }}
        FLAGS: ${{ inputs.flags }}
        OUT: ${{ inputs.out }}
