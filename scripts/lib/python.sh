# shellcheck shell=bash disable=SC2154 # root, cache and log come from common.sh.
# The Python of the scripts: one virtual environment in the cache.

source "$root/scripts/lib/debian.sh"

# make_environment FOLDER VERSION REQUIREMENT...: VERSION is there only to enter the cache's key.
make_environment() {
  say "Installing ${*:3} into $1"
  logged "$log" python3 -m venv "$1"
  logged "$log" "$1/bin/pip" install --only-binary :all: "${@:3}"
}

# Prints the folder of its programs.
python_programs() {
  local environment
  require_programs python3=python3
  python3 -c 'import ensurepip' 2>/dev/null || install_packages "Python's venv module=python3-venv"
  environment=$(cached python make_environment "$(python3 --version)" numpy==2.2.6 scipy==1.15.3 matplotlib==3.10.3 \
    ruff==0.12.12 mypy==1.17.1)
  echo "$environment/bin"
}

# run_python PACKAGE ARGUMENT...: one in scripts/. There are no wheels of NumPy and Matplotlib for POWER9, so there
# KOMET_PYTHON must name the site's own.
run_python() {
  local python
  python=${KOMET_PYTHON:-$(python_programs)/python}
  PYTHONPATH=$root/scripts${PYTHONPATH:+:$PYTHONPATH} exec "$python" -B -m "$@"
}
