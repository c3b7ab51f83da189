#!/usr/bin/env bash
# Fails if a folder of the library includes from one after it, or the kernel includes Eigen.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../include/fastgmm"

layers=(kernel model learn baselines vision interop)
status=0
for i in "${!layers[@]}"; do
  for later in "${layers[@]:i+1}" fastgmm.hpp; do
    grep -rsnE "#include .*(fastgmm|\.\.)/$later" "${layers[i]}" && status=1
  done
done
grep -rn "#include <Eigen" kernel && status=1
grep -rnE "#include <(opencv2|pcl|nlohmann)" --exclude-dir=interop . && status=1
((status == 0)) || echo "These includes go against the layering: ${layers[*]}" >&2
exit "$status"
