# Shared by the run scripts: which packages each part needs, and how to install and build.
# shellcheck shell=bash disable=SC2034

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

library_packages=(cmake make g++ libeigen3-dev)
example_packages=(libcli11-dev nlohmann-json3-dev libcsv-dev
  libopencv-core-dev libopencv-imgproc-dev libopencv-imgcodecs-dev)
test_packages=(catch2 nlohmann-json3-dev libopencv-core-dev libopencv-imgproc-dev)
bench_packages=(libbenchmark-dev libarmadillo-dev libopenblas-dev libopencv-ml-dev)
video_packages=(libopencv-videoio-dev libopencv-highgui-dev)
robot_packages=(libpcl-dev libsensor-msgs-dev)
colcon_packages=(ament-cmake colcon python3-colcon-{cmake,ros,recursive-crawl})

# Installs the packages that are missing, after saying so. Without apt, it names them.
require_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This needs your system's versions of these Debian packages: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing with apt-get: ${missing[*]}" >&2
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo here: install them as root, and run this again." >&2
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# build FOLDER TARGET [CMAKE OPTION...] builds under build/FOLDER.
build() {
  local folder="$root/build/$1" target=$2
  shift 2
  cmake -S "$root" -B "$folder" --log-level=WARNING "$@" >/dev/null
  cmake --build "$folder" --target "$target" --parallel "$(getconf _NPROCESSORS_ONLN)" -- -s >&2
}

# run_tests FOLDER [JOBS] runs CTest there. It prints what failed or did not run, and the totals.
run_tests() {
  (cd "$1" && ctest --output-on-failure --no-tests=error \
    --parallel "${2:-$(getconf _NPROCESSORS_ONLN)}") | grep -vE '^ +Start +[0-9]+: | Passed +[0-9.]+ sec$'
}
