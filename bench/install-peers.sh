#!/usr/bin/env bash
# Installs the tools that `npm run bench -- run --peers DIR` compares with. Needs micromamba and Python 3.10 or later.
set -euo pipefail

dir=$(realpath -m "${1:?Name a folder outside the project: bench/install-peers.sh DIR}")
mkdir -p "$dir"
cd "$dir"

# promptfoo needs a newer Node than this project does.
micromamba create --yes --quiet --prefix "$dir/node" --channel conda-forge nodejs=22
PATH="$dir/node/bin:$PATH" npm install --prefix "$dir/promptfoo" --no-audit --no-fund promptfoo@0.126.0

python3 -m venv inspect
inspect/bin/pip install --quiet inspect-ai==0.3.299 openai==3.77.0
