#!/bin/sh
# Installs Home Assistant Core for the tests, once, and prints the path of its Python.
# Home Assistant needs a newer Python than homeadl does, which micromamba provides.
set -eu

release=2026.12.4
frontend=20261125.5
place="${XDG_CACHE_HOME:-$HOME/.cache}/homeadl/home-assistant-$release"
python="$place/bin/python"

requirements_of() {
    "$python" - "$@" <<'PYTHON'
import json, sys
from importlib.resources import files

for name in sys.argv[1:]:
    manifest = files("homeassistant") / "components" / name / "manifest.json"
    print(*json.loads(manifest.read_text()).get("requirements", []), sep="\n")
PYTHON
}

install() {
    "$place/bin/uv" pip install --quiet --python "$python" "$@"
}

if [ ! -e "$place/complete" ]; then
    rm -rf "$place"
    micromamba create --yes --quiet --prefix "$place" --channel conda-forge python=3.14 uv >&2
    install "homeassistant==$release" "home-assistant-frontend==$frontend"
    # The integrations that the tests load, then those that the frontend's pages import.
    requirements_of mqtt recorder network hassio image_upload \
        assist_pipeline conversation tts ffmpeg camera >"$place/requirements.txt"
    install --requirement "$place/requirements.txt" \
        --constraint "$place"/lib/python3.14/site-packages/homeassistant/package_constraints.txt
    touch "$place/complete"
fi
echo "$python"
