#!/usr/bin/env bash
# Replays the last commits of a repository, updating its graph at each, and compares every tenth with a rebuild.
# Usage: benches/replay.sh REPOSITORY [COMMITS]
set -euo pipefail
cgraph=$(realpath "${CGRAPH:-target/release/cgraph}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git clone --quiet "$1" "$scratch/updated"
export HOME=$scratch XDG_CACHE_HOME=$scratch/cache XDG_DATA_HOME=$scratch/data
cd "$scratch/updated"

count=0 differences=0
for commit in $(git rev-list --first-parent --reverse --max-count "${2:-200}" HEAD); do
    git checkout --quiet --detach "$commit"
    "$cgraph" index >/dev/null
    count=$((count + 1))
    if ((count % 10 == 0)); then
        rm -rf ../rebuilt && mkdir ../rebuilt
        git ls-files -z | tar --null --files-from - --create | tar --extract --directory ../rebuilt
        (cd ../rebuilt && git init --quiet && git add --force .)
        if ! cmp --quiet <("$cgraph" export --format jsonl) <("$cgraph" --repo ../rebuilt export --format jsonl); then
            echo "differs from a rebuild at $commit"
            differences=$((differences + 1))
        fi
    fi
done
echo "$count commits, $((count / 10)) compared, $differences differ"
((differences == 0))
