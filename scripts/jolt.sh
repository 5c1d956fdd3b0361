# Shared by the scripts that run native Jolt.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/skidpad

# Compiles against conda-forge's Jolt, with the flags that it was built with. Arguments are passed on to g++.
build_with_jolt() {
    local jolt=$cache/jolt
    [ -d "$jolt" ] || micromamba create --quiet --yes --prefix "$jolt" --channel conda-forge jolt-physics
    g++ -std=c++17 -Wall -DNDEBUG -DJPH_SHARED_LIBRARY -DJPH_CROSS_PLATFORM_DETERMINISTIC -DJPH_OBJECT_STREAM \
        -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -pthread -fno-rtti -isystem "$jolt/include" "$@" \
        -L"$jolt/lib" -Wl,-rpath,"$jolt/lib" -lJolt
}
