# shellcheck shell=bash disable=SC2154 # root, cache and log come from common.sh.
# The Python of the scripts and the tests: one virtual environment in the cache.

source "$root/scripts/lib/debian.sh"

# make_environment FOLDER VERSION REQUIREMENT...: VERSION is there only to enter the cache's key.
make_environment() {
  say "Installing ${*:3} into $1"
  logged "$log" python3 -m venv "$1"
  logged "$log" "$1/bin/pip" install --no-compile --only-binary :all: "${@:3}"
}

require_python() {
  require_programs python3=python3
  python3 -c 'import ensurepip' 2>/dev/null || install_packages "Python's venv module=python3-venv"
}

require_python_headers() {
  require_python
  [[ -f $(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h ]] ||
    install_packages "Python's headers=python3-dev"
}

# Prints the folder of its programs.
python_programs() {
  local environment
  require_python
  environment=$(cached python make_environment "$(python3 --version)" numpy==2.2.6 scipy==1.15.3 matplotlib==3.10.3 \
    ruff==0.12.12 mypy==1.17.1 nanobind==3.1.0 pytest==9.2.0 pandas==2.3.3 pyarrow==27.0.0 scikit-learn==1.9.1 \
    anndata==0.12.19 biom-format==2.1.18 h5py==3.16.0)
  echo "$environment/bin"
}

# Prints the option of CMake's that builds the Python package for that environment.
python_package_option() {
  local programs
  require_python_headers
  programs=$(python_programs)
  echo "-DKOMET_PYTHON_PROGRAM=$programs/python"
}

# run_python PACKAGE ARGUMENT...: one in scripts/. There are no wheels of NumPy and Matplotlib for POWER9, so there
# KOMET_PYTHON must name the site's own.
run_python() {
  local python
  python=${KOMET_PYTHON:-$(python_programs)/python}
  PYTHONPATH=$root/scripts${PYTHONPATH:+:$PYTHONPATH} exec "$python" -B -m "$@"
}
