//! Compiles the C library into the crate.

use std::{env, fs, io};

const LAYERS: &str = "base math formula model methods driver system snapshot ensemble analysis";

fn main() -> io::Result<()> {
    let mut build = cc::Build::new();
    // Optimised in every profile: a debug build of a game still needs its frame rate.
    build.includes(["include", "lib"]).opt_level(3).debug(false);
    // Hidden, so that a `cdylib` cannot be bound to another copy of the library.
    build.std("c11").define("DP_API", "");

    // These keep every operation singly rounded: see lib/base/exact.h.
    let compiler = build.get_compiler();
    if !compiler.is_like_msvc() {
        build.flag("-ffp-contract=off").flag("-fno-math-errno");
        build.flag("-fvisibility=hidden");
        if env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "x86") {
            build.flag("-msse2").flag("-mfpmath=sse");
        }
    }
    if compiler.is_like_gnu() {
        build.flag("-fno-tree-slp-vectorize");
        build.define("DP_EXACT_FLAGS", None);
    }

    println!("cargo::rerun-if-changed=include");
    let mut sources = Vec::new();
    for folder in LAYERS.split(' ') {
        println!("cargo::rerun-if-changed=lib/{folder}");
        for entry in fs::read_dir(format!("lib/{folder}"))? {
            sources.push(entry?.path());
        }
    }
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "c"));
    sources.sort();
    build.files(sources).compile("dpend");
    Ok(())
}
