# shellcheck shell=bash
# What the Rust and Julia scripts share. Source it from the root of the checkout.

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
passed=0
failed=0

# check NAME COMMAND...: counts the command's own closing tally, or else the command as one test.
check() {
    local name=$1 log=$work/check.log status=0 started=$SECONDS good bad
    shift
    # Not in a condition, so that `set -e` still holds inside a function that is checked.
    set +e
    (
        set -e
        "$@"
    ) >"$log" 2>&1
    status=$?
    set -e
    read -r good bad < <(sed -En 's/^(test result: \w+\. )?([0-9]+) passed[,;] ([0-9]+) failed.*/\2 \3/p' "$log" |
        awk '{ good += $1; bad += $2 } END { print good + 0, bad + 0 }')
    if ((status != 0)); then
        ((bad > 0)) || bad=1
        sed 's/^/    /' "$log"
        echo "FAILED $name"
    else
        ((good > 0)) || good=1
        echo "ok     $name ($good, $((SECONDS - started)) s)"
    fi
    passed=$((passed + good))
    failed=$((failed + bad))
}

finish() {
    echo "$passed passed, $failed failed"
    exit $((failed > 0))
}

# Makes $work/repository: the files as they are now, committed or not, as a user would clone them.
make_repository() {
    mkdir "$work/repository"
    git ls-files -z --cached --others --exclude-standard |
        tar --null --ignore-failed-read -T - -cf - | tar -xf - -C "$work/repository"
    git -C "$work/repository" init --quiet
    git -C "$work/repository" add --all
    git -C "$work/repository" -c user.name=test -c user.email=test@example.invalid \
        -c commit.gpgsign=false commit --quiet --message "The working tree"
}

# Installs the C library in $work/prefix, and writes what reference.c prints to $DPEND_REFERENCE.
export DPEND_REFERENCE=$work/reference.txt
install_c_library() {
    meson setup "$work/c" "$work/repository" --prefix "$work/prefix" --libdir lib \
        -Dc_args=-fno-inline -Ddefault_library=shared -Dtests=disabled -Dexamples=disabled
    meson install -C "$work/c"
    "${CC:-cc}" -std=c11 -Wall -Wextra -Werror -ffp-contract=off -I"$work/prefix/include" \
        tests/bindings/common/reference.c -L"$work/prefix/lib" -Wl,-rpath,"$work/prefix/lib" \
        -ldpend -o "$work/reference"
    "$work/reference" >"$DPEND_REFERENCE"
}

# extract_programs LANGUAGE FOLDER EXTENSION: writes each block of the docs as PAGE_NUMBER.EXTENSION.
extract_programs() {
    mkdir -p "$2"
    find "$work/repository" \( -path '*/repository/README.md' -o -path '*/repository/docs/*.md' \
        -o -name earlier.md \) -exec awk -v fence="\`\`\`$1" -v folder="$2" -v extension="$3" '
        FNR == 1 { page = tolower(FILENAME); gsub(/.*\/|\.md$/, "", page) }
        $0 == "```" { file = "" }
        file { print > file }
        $0 == fence { file = folder "/" page "_" ++count[page] "." extension }
    ' {} +
}

# prints_theta1 COMMAND...: the command ends its output with the very number that C gives at 10 s.
prints_theta1() {
    "$@" | tee "$work/theta1.txt"
    awk 'NR == FNR { if ($1 == "readme") expected = $2; next }
        NF { printed = $NF }
        END { exit !(printed + 0 == expected + 0 && printed ~ /^0\.43248/) }
    ' "$DPEND_REFERENCE" "$work/theta1.txt"
}
