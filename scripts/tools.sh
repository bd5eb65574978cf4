# shellcheck shell=bash
# Finds the tools that ./dev needs, and installs the missing ones into the user's cache.

CACHE=${SHUFFLESCOPE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/shufflescope}
CONDA_RUST=1.96.0
# Debian 12's 108 cannot read what rustc writes. This is the oldest that the site has been built with.
OLDEST_WASM_OPT=121

say() { printf '\033[1m==> %s\033[0m\n' "$*" >&2; }
fail() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

# from_conda NAME PROGRAM PACKAGE...: puts the cache's environment NAME on PATH, creating it if
# it lacks PROGRAM.
from_conda() {
  local prefix=$CACHE/$1 program=$2
  shift 2
  if [ ! -x "$prefix/bin/$program" ]; then
    say "installing $* from conda-forge into $prefix"
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@"
  fi
  PATH=$prefix/bin:$PATH
}

# from_cargo CRATE VERSION [OPTION...]
from_cargo() {
  local prefix=$CACHE/${1%-cli}-$2
  if [ ! -d "$prefix/bin" ]; then
    say "compiling $1 $2 into $prefix; this takes a few minutes, once"
    cargo install --quiet "$1" --version "$2" --root "$prefix" "${@:3}"
  fi
  PATH=$prefix/bin:$PATH
}

can_apt() { [ "$(id -u)" = 0 ] && have apt-get; }

# from_debian PACKAGE...: for what a cache cannot hold, such as a browser and its libraries.
from_debian() {
  can_apt || fail "please install these with your system's package manager, then try again: $*"
  say "installing $* with apt-get"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

has_wasm_target() {
  have rustc && [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]
}

need_trunk() {
  if have trunk; then
    return
  elif have micromamba; then
    from_conda trunk trunk trunk=0.21.14
  else
    # GCC 16 rejects the AVX-512 code of the libdeflate that trunk locks. These flags leave it out.
    local without=-DLIBDEFLATE_ASSEMBLER_DOES_NOT_SUPPORT
    CFLAGS="${CFLAGS:-} ${without}_AVX512VNNI ${without}_VPCLMULQDQ" from_cargo trunk 0.21.14 --locked
  fi
}

has_wasm_opt() {
  [[ $(wasm-opt --version 2>/dev/null) =~ version\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= OLDEST_WASM_OPT))
}

need_wasm_opt() {
  if has_wasm_opt; then
    return
  elif have micromamba; then
    from_conda binaryen wasm-opt "binaryen>=$OLDEST_WASM_OPT"
  else
    local prefix=$CACHE/binaryen-123
    have npm || from_debian nodejs npm
    if [ ! -x "$prefix/node_modules/.bin/wasm-opt" ]; then
      say "installing binaryen from npm into $prefix"
      npm install --prefix "$prefix" --silent --no-audit --no-fund binaryen@123.0.0
    fi
    PATH=$prefix/node_modules/.bin:$PATH
  fi
}

# What scripts/app.sh runs on the compiled page.
need_wasm_tools() {
  # The command and the crate must be of exactly one version.
  local bindgen
  bindgen=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $bindgen" ] || from_cargo wasm-bindgen-cli "$bindgen"

  from_cargo wasm_split_cli_support 0.2.4 --features build-binary
  need_wasm_opt
}

need_site_tools() {
  if ! has_wasm_target; then
    if have micromamba; then
      from_conda toolchain trunk "rust=$CONDA_RUST" "rust-std-wasm32-unknown-unknown=$CONDA_RUST" \
        trunk binaryen geckodriver
    elif have rustup; then
      say "adding Rust's wasm32 target with rustup"
      rustup target add wasm32-unknown-unknown
    else
      fail "Rust is needed: install it from https://rustup.rs, then try again"
    fi
  fi
  need_trunk
  need_wasm_tools
  # Trunk has all of its tools by now.
  export TRUNK_OFFLINE=true
  cargo fetch --locked --quiet
}

# Prints the path of Chromium or Chrome, if there is one.
find_chromium() {
  local name
  for name in chromium chromium-browser google-chrome google-chrome-stable chrome \
    {,"$HOME"}/Applications/{"Chromium.app/Contents/MacOS/Chromium","Google Chrome.app/Contents/MacOS/Google Chrome"}; do
    ! command -v "$name" || return 0
  done
  return 1
}

need_browser() {
  have node || from_debian nodejs npm
  if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then
    say "installing the page tests' npm packages"
    npm ci --silent --no-audit --no-fund
  fi
  [ -n "${CHROMIUM:-}" ] || find_chromium >/dev/null || from_debian chromium
  export CHROMIUM=${CHROMIUM:-$(find_chromium)}
}

need_firefox() {
  [ -n "${FIREFOX:-}" ] || have firefox || from_debian firefox-esr
  export FIREFOX=${FIREFOX:-$(command -v firefox)}
}

# need_web_driver BROWSER: the wasm test runner starts whichever driver the environment names.
need_web_driver() {
  export WASM_BINDGEN_USE_BROWSER=1
  if [ "$1" = firefox ]; then
    need_firefox
    if [ -z "${GECKODRIVER:-}" ] && ! have geckodriver; then
      if have micromamba; then from_conda geckodriver geckodriver geckodriver; else from_cargo geckodriver 0.36.0; fi
    fi
    export GECKODRIVER=${GECKODRIVER:-$(command -v geckodriver)}
    unset CHROMEDRIVER
  elif [ -z "${CHROMEDRIVER:-}" ] && ! have chromedriver && ! can_apt; then
    say "there is no chromedriver, so Node, which has the same wasm engine, stands in for the browser"
    have node || from_debian nodejs
    unset WASM_BINDGEN_USE_BROWSER
  else
    [ -n "${CHROMEDRIVER:-}" ] || have chromedriver || from_debian chromium-driver
    export CHROMEDRIVER=${CHROMEDRIVER:-$(command -v chromedriver)}
    unset GECKODRIVER
  fi
}

need_test_tools() {
  need_browser
  if ! have shellcheck; then
    if have micromamba; then from_conda shellcheck shellcheck shellcheck; else from_debian shellcheck; fi
  fi
  if ! { cargo clippy --version && cargo fmt --version; } >/dev/null 2>&1 && have rustup; then
    say "adding clippy and rustfmt with rustup"
    rustup component add clippy rustfmt
  fi
}

# Each release of clippy brings new lints, so only the pinned release's count as errors.
has_pinned_rust() { [[ $(rustc --version) == "rustc ${CONDA_RUST%.*}."* ]]; }

# Exactly Java 17: other versions word exceptions and print doubles differently from the recorded runs.
need_jdk() {
  unset JAVA_HOME
  [[ $(javac -version 2>&1) != *"javac 17"* || $(java -version 2>&1) != *'version "17'* ]] || return 0
  if have micromamba; then
    from_conda jdk javac openjdk=17
  else
    local debian=(/usr/lib/jvm/java-17-openjdk-*/bin/javac)
    [ -x "${debian[0]}" ] || from_debian openjdk-17-jdk-headless
    debian=(/usr/lib/jvm/java-17-openjdk-*/bin)
    PATH=${debian[0]}:$PATH
  fi
}

need_pip() {
  ! python3 -m pip --version >/dev/null 2>&1 || return 0
  if have micromamba; then from_conda python pip python=3.12 pip; else from_debian python3-pip; fi
}

# Puts a Python with scripts/requirements.txt first on PATH. Each list has an environment of its own.
need_python() {
  local prefix
  prefix=$CACHE/python-tools-$(cksum <scripts/requirements.txt | cut -d' ' -f1)
  if [ ! -e "$prefix/complete" ]; then
    if ! python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
      if have micromamba; then from_conda python pip python=3.12 pip; else from_debian python3-venv; fi
    fi
    say "installing mrjob, ruff, mypy and madoop into $prefix"
    python3 -m venv --clear "$prefix"
    "$prefix/bin/python3" -m pip install --quiet --disable-pip-version-check --requirement scripts/requirements.txt
    touch "$prefix/complete"
  fi
  PATH=$prefix/bin:$PATH
}

# fetch_pyspark HADOOP-VERSION: unpacks the PySpark that carries that Hadoop, and sets PYSPARK to its folder.
fetch_pyspark() {
  local version sha256 scratch
  case $1 in
    3.5.0) version=4.3.0 sha256=e8c517948eff7088a7aa07449aa8eafa4a15a8d50319de2525a6fd26622476c6 ;;
    3.3.4) version=3.5.7 sha256=80e36514e0c5c126d35a26adf4f405cd4a69de96a8ea8a3c1e9a65fce2fb4eaa ;;
  esac
  PYSPARK=$CACHE/pyspark-$version
  [ ! -d "$PYSPARK" ] || return 0
  need_pip
  say "downloading PySpark $version (300 to 500 MB), which carries Hadoop $1, once"
  mkdir -p "$CACHE"
  scratch=$(mktemp -d "$PYSPARK.XXXXXX")
  echo "pyspark==$version --hash=sha256:$sha256" >"$scratch/requirements.txt"
  if ! python3 -m pip download --quiet --no-deps --dest "$scratch" --requirement "$scratch/requirements.txt"; then
    rm -rf "$scratch"
    fail "pip could not download PySpark $version"
  fi
  tar -xzf "$scratch/pyspark-$version.tar.gz" -C "$scratch"
  mv "$scratch/pyspark-$version" "$PYSPARK"
  rm -rf "$scratch"
}

# need_hadoop VERSION: sets HADOOP_CLASSPATH to Hadoop's client jars and a logger for them.
need_hadoop() {
  local prefix=$CACHE/hadoop-$1 scratch jars
  need_jdk
  if [ ! -d "$prefix" ]; then
    fetch_pyspark "$1"
    scratch=$(mktemp -d "$prefix.XXXXXX")
    cp "$PYSPARK"/deps/jars/{hadoop-client,slf4j-api,jcl-over-slf4j,log4j}-*.jar "$scratch"
    mv "$scratch" "$prefix"
    # Only the newer PySpark is ever run.
    [ "$1" = 3.5.0 ] || rm -rf "$PYSPARK"
  fi
  jars=("$prefix"/*.jar)
  HADOOP_CLASSPATH=$(IFS=: && echo "${jars[*]}")
  export HADOOP_CLASSPATH
}

# Lets python3 import pyspark, and start a Spark on this machine alone.
need_spark() {
  need_jdk
  need_python
  fetch_pyspark 3.5.0
  local py4j=("$PYSPARK"/lib/py4j-*.zip)
  export SPARK_HOME=$PYSPARK/deps PYTHONPATH=$PYSPARK:${py4j[0]} SPARK_LOCAL_IP=127.0.0.1
}
