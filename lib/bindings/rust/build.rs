//! Compiles the C library into the crate.

use std::{env, fs, io, path::PathBuf};

const LAYERS: &str = "base math formula model surfaces taylor methods driver system snapshot ensemble analysis exact";

/// Bare WebAssembly has no C library, and dpend needs one to read and print numbers.
fn borrow_wasi_libc(build: &mut cc::Build) -> io::Result<()> {
    build.flag("--target=wasm32-wasi");
    // Clang 14's SLP vectoriser has a fault on this target: see lib/bindings/js/compile-wasm.
    build.flag("-fno-slp-vectorize");
    println!("cargo::rerun-if-env-changed=WASI_SYSROOT");
    if let Ok(sysroot) = env::var("WASI_SYSROOT") {
        build.flag(format!("--sysroot={sysroot}"));
    }
    let found = build
        .get_compiler()
        .to_command()
        .arg("-print-file-name=libc.a")
        .output()?;
    let library = PathBuf::from(String::from_utf8_lossy(&found.stdout).trim());
    let folder = library
        .parent()
        .filter(|_| library.is_absolute())
        .ok_or_else(|| {
            io::Error::other(
                "this target needs Clang and wasi-libc; WASI_SYSROOT may name the latter",
            )
        })?;
    println!("cargo::rustc-link-search=native={}", folder.display());
    println!("cargo::rustc-link-lib=static:-bundle=c");
    build.file("lib/bindings/rust/no_files.c");
    Ok(())
}

fn main() -> io::Result<()> {
    let mut build = cc::Build::new();
    // Optimised in every profile: a debug build of a game still needs its frame rate.
    build.includes(["include", "lib"]).opt_level(3).debug(false);
    // Hidden, so that a `cdylib` cannot be bound to another copy of the library.
    build.std("c11").define("DP_API", "");

    if env::var("TARGET").is_ok_and(|target| target == "wasm32-unknown-unknown") {
        borrow_wasi_libc(&mut build)?;
    }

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
