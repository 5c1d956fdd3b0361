# shellcheck shell=bash
# Shared by the scripts that build for Windows on Linux. They need micromamba, and MinGW to link.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/skidpad
rust_version=$(rustc --version | cut -d' ' -f2)

# conda_prefix NAME PACKAGE... installs them from conda-forge if need be, and prints where.
conda_prefix() {
    local prefix=$cache/$1
    [ -d "$prefix/conda-meta" ] || micromamba create --quiet --yes --no-deps --prefix "$prefix" --channel conda-forge "${@:2}" >&2
    echo "$prefix"
}

# lint_for TARGET ARGUMENT... A lint links nothing, so mimalloc's C is not compiled, which would need that system's compiler.
lint_for() {
    cargo clippy --config "target.$1.mimalloc.rustc-link-lib=[]" --locked --all-targets --target "$@" -- -D warnings
}

lint_windows() {
    local target=x86_64-pc-windows-msvc flags=
    rustup target add $target 2>/dev/null || flags=--sysroot=$(conda_prefix "msvc-$rust_version" "rust-std-$target=$rust_version")
    RUSTFLAGS=$flags lint_for $target
}

# cargo_windows SUBCOMMAND ARGUMENT... builds for x86_64-pc-windows-gnu. conda-forge has no standard library for that, so it is
# built from its source.
cargo_windows() {
    local target=x86_64-pc-windows-gnu sysroot=$cache/gnu-$rust_version source
    local rustlib=$sysroot/lib/rustlib
    if [ ! -x "$sysroot/rustc" ]; then
        source=$(conda_prefix "source-$rust_version" "rust-src=$rust_version")/lib/rustlib/src
        mkdir -p "$rustlib/$target/lib"
        ln -sf "$(rustc --print sysroot)/lib/rustlib/$(rustc --print host-tuple)" "$source" "$rustlib/"
        for start in rsbegin rsend; do
            RUSTC_BOOTSTRAP=1 rustc --target $target --emit=obj -O -o "$rustlib/$target/lib/$start.o" \
                "$source/rust/library/rtstartup/$start.rs"
        done
        printf '#!/bin/sh\nexec "%s" --sysroot "%s" "$@"\n' "$(rustc --print sysroot)/bin/rustc" "$sysroot" >"$sysroot/rustc"
        chmod +x "$sysroot/rustc"
    fi
    CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine RUSTC=$sysroot/rustc RUSTC_BOOTSTRAP=1 \
        cargo "$1" --locked -Zbuild-std --target $target --target-dir "${CARGO_TARGET_DIR:-target}/windows" "${@:2}"
}

# Gives Wine a Windows of its own.
use_wine() {
    export WINEPREFIX=$cache/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;winemenubuilder.exe=d' LC_ALL=C.UTF-8
    # Wine 8 offers DirectX 12, and cannot compile its shaders.
    export WGPU_BACKEND=vulkan
    [ -d "$WINEPREFIX" ] || wine wineboot --init
    # Rust needs this for random numbers, and Wine 8 lacks it.
    local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [ -f "$library" ] || x86_64-w64-mingw32-gcc -shared -x c - -o "$library" -ladvapi32 <<'END'
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) { return SystemFunction036(bytes, count); }
END
}
