#!/usr/bin/env bash
# Puts llama.cpp's server and a small model in the user's cache folder, unless they are there already.
set -euo pipefail
here="$(cd "$(dirname "$0")" && pwd)"
cache="${XDG_CACHE_HOME:-$HOME/.cache}/village-tests/llama"
mkdir -p "$cache"

if [ ! -x "$cache/bin/llama-server" ]; then
  mkdir -p "$cache/bin"
  if ! server="$(command -v llama-server)"; then
    if ! command -v micromamba >/dev/null; then
      echo "These tests need llama-server on the PATH (brew install llama.cpp), or micromamba to install it." >&2
      exit 1
    fi
    micromamba create --quiet --yes --prefix "$cache/conda" --channel conda-forge "llama.cpp>=9222=cpu*"
    server="$cache/conda/bin/llama-server"
  fi
  ln -sf "$server" "$cache/bin/llama-server"
fi

if [ ! -f "$cache/model.gguf" ]; then
  python3 -m venv "$cache/venv"
  "$cache/venv/bin/pip" install --quiet --disable-pip-version-check gguf==0.19.0 huggingface_hub
  "$cache/venv/bin/python" "$here/convert.py" HuggingFaceTB/SmolLM2-135M-Instruct "$cache/model.part"
  mv "$cache/model.part" "$cache/model.gguf"
fi
