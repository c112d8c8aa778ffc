#!/bin/sh
# Find, install or run the program that stands for MATLAB. Run it from the checkout.
#
#   matlab.sh present     succeed if there is MATLAB or Octave
#   matlab.sh run CODE    run CODE in $OCTAVE if that is set, else in MATLAB, else in Octave
#   matlab.sh octave      print the command that starts Octave
#   matlab.sh install     make sure that the parity tests have MATLAB or Octave to drive
#   matlab.sh conda       install conda-forge's Octave as .venv/bin/octave
set -eu

has() {
    command -v "$1" > /dev/null
}

# tests/support/interpreters.py looks in the same order.
find_octave() {
    if [ -n "${OCTAVE:-}" ]; then
        echo "$OCTAVE"
    else
        command -v octave-cli || command -v octave || command -v "$PWD/.venv/bin/octave"
    fi
}

run() {
    if [ -z "${OCTAVE:-}" ] && has matlab; then
        exec matlab -batch "$1"
    fi
    if ! octave=$(find_octave); then
        echo "Found neither MATLAB nor Octave. 'make test' installs Octave." >&2
        exit 1
    fi
    exec "$octave" --no-window-system --norc --no-history --quiet --eval "$1"
}

install_with_apt() {
    echo "Installing Octave and its development files with apt (octave, octave-dev)."
    "$@" apt-get update -qq &&
        "$@" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends octave octave-dev
}

find_conda() {
    command -v micromamba || command -v mamba || command -v conda
}

install_with_conda() {
    if ! conda=$(find_conda); then
        echo "Found none of micromamba, mamba and conda." >&2
        exit 1
    fi
    prefix=$PWD/.venv/octave
    echo "Installing Octave from conda-forge into $prefix with $conda (about 2 GB)."
    "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge octave
    mkdir -p .venv/bin
    # This build finds its own functions only when told where it lives.
    cat > .venv/bin/octave << 'END'
#!/bin/sh
OCTAVE_HOME=$(cd "$(dirname "$0")/../octave" && pwd)
export OCTAVE_HOME
exec "$OCTAVE_HOME/bin/octave-cli" "$@"
END
    chmod +x .venv/bin/octave
}

install() {
    if find_octave > /dev/null || .venv/bin/python -c 'import matlab.engine' 2> /dev/null; then
        return
    fi
    if has matlab; then
        echo "Installing matlabengine into .venv, so that the parity tests can drive MATLAB."
        .venv/bin/python -m pip install --quiet matlabengine && return
        echo "matlabengine does not fit this MATLAB, so the parity tests will use Octave."
    fi
    if has apt-get && [ "$(id -u)" = 0 ]; then
        install_with_apt && return
    elif has apt-get && has sudo; then
        install_with_apt sudo && return
    elif has brew; then
        echo "Installing Octave with Homebrew."
        brew install octave && return
    fi
    if find_conda > /dev/null; then
        install_with_conda
        return
    fi
    echo "The tests need MATLAB or Octave, and apt, brew and conda could not install Octave." >&2
    echo "Install Octave 7.3 or newer, and put it on PATH or name it in OCTAVE." >&2
    exit 1
}

case ${1:-} in
    present) has matlab || find_octave > /dev/null ;;
    run) run "$2" ;;
    octave) find_octave ;;
    install) install ;;
    conda) install_with_conda ;;
    *)
        echo "usage: $0 present | run CODE | octave | install | conda" >&2
        exit 2
        ;;
esac
