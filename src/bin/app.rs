use shufflescope::entry;

/// `scripts/app.sh` cuts the wasm in two here.
#[wasm_split_helpers::wasm_split(extras)]
fn extras() -> &'static entry::Extras {
    &entry::EXTRAS
}

fn main() {
    entry::page(extras);
}
