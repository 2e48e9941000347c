# Shared by the scripts in this folder. Each starts one server on loopback, runs its arguments as a command
# with variables that name the server, and stops it. The servers check no password: use them for tests only.
set -eu
TOOLS=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/.tools
DIR=$(mktemp -d)
PIDS=
stop() { [ -z "$PIDS" ] || { kill $PIDS 2>/dev/null; wait; } || true; }
trap 'stop; rm -rf "$DIR"' EXIT
trap 'exit 130' INT TERM

# debian PACKAGE installs a package.
debian() {
  local sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$1" >/dev/null
}

# conda PREFIX SPEC installs a package of conda-forge into a folder, unless it is there.
conda() {
  [ -d "$1/conda-meta" ] || micromamba create -q -y -p "$1" -c conda-forge "$2" >/dev/null
}

# await COMMAND... waits until a command succeeds, and fails with the logs if a server dies or three minutes pass.
await() {
  local deadline=$((SECONDS + 180))
  until "$@" >/dev/null 2>&1; do
    if ! kill -0 $PIDS 2>/dev/null || [ $SECONDS -gt $deadline ]; then
      tail -n 30 "$DIR"/*.log >&2
      exit 1
    fi
    sleep 0.3
  done
}
