#!/usr/bin/env bash
# Compiles the page once, and writes it in two parts: app_bg.wasm with its bindings, and extras.wasm.
# Trunk calls this, because it cannot split a module itself.
set -euo pipefail
site=$TRUNK_STAGING_DIR
cd "$(dirname "$0")/.."
# shellcheck source=scripts/tools.sh
. scripts/tools.sh
need_wasm_tools
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The splitter tells what refers to what by the linker's relocations.
cargo rustc --locked --bin app --features web --profile site --target wasm32-unknown-unknown -- -Clink-arg=--emit-relocs
RUST_LOG=warn wasm-split-cli "${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/site/app.wasm" "$scratch" --out-name app
wasm-bindgen --target web --no-typescript --keep-lld-exports --out-dir "$scratch/bound" "$scratch/app.wasm"

# The limit on inlining keeps the engine's short calls (src/engine/fast/batches.rs). The lowest kilobyte of
# memory is the far end of Rust's stack, so it counts as unused. Repeated code compresses better left
# alone, and functions of like names side by side.
shrink() {
  wasm-opt "$1" --output "$2" -Oz --enable-bulk-memory --enable-nontrapping-float-to-int \
    --one-caller-inline-max-function-size=20 --low-memory-unused --skip-pass=local-cse --skip-pass=code-folding \
    --skip-pass=merge-similar-functions --reorder-functions-by-name
}
shrink "$scratch/bound/app_bg.wasm" "$site/app_bg.wasm"
shrink "$scratch/split_extras.wasm" "$site/extras.wasm"
cp "$scratch/bound/app.js" "$site"
