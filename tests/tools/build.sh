# shellcheck shell=sh
# Shared by examples/run and tests/run, which set `root` to the checkout first.

build=${DPEND_BUILD:-${root:?}/build}

# Shows a command's output, on standard error, only if it fails.
quietly() {
    output=$("$@" 2>&1 </dev/null) || {
        printf '%s\n' "$output" >&2
        return 1
    }
}

is_configured() {
    [ -f "$build/build.ninja" ]
}

# Sets up the build folder with these options, and keeps any others that it already has.
configure() {
    if is_configured; then
        set -- --reconfigure "$@"
    fi
    quietly meson setup "$@" "$build" "$root"
}
