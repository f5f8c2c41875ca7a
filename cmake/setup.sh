# What cmake/start, tests/run and .ci/run share. Source it from the top of the source tree.
# shellcheck shell=bash

# install_packages GROUP...: installs whatever is missing of these groups of packages.txt.
install_packages() {
    local group names name missing=()
    if ! command -v apt-get >/dev/null; then
        echo "No apt-get here: install the equivalents of cmake/packages.txt yourself." >&2
        return
    fi
    while read -r group names; do
        [[ $group && " $* " == *" $group "* ]] || continue
        for name in $names; do
            [[ $(dpkg-query -W -f '${db:Status-Abbrev}\n' "$name" 2>/dev/null) =~ [ih]i ]] ||
                missing+=("$name")
        done
    done <cmake/packages.txt
    ((${#missing[@]})) || return 0

    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing ${missing[*]}" >&2
    # One broken source fails the update, but need not fail the install.
    "${apt[@]}" update || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# configure PRESET [CMAKE OPTION]...
configure() {
    # CMake looks for presets only at the top of the tree.
    [[ -e CMakeUserPresets.json ]] ||
        echo '{"version": 6, "include": ["cmake/presets.json"]}' >CMakeUserPresets.json
    # Set here and not in the preset, so that a folder which was configured for Make stays usable.
    CMAKE_GENERATOR=Ninja cmake --log-level=WARNING --preset "$@"
}

# build PRESET [CMAKE OPTION]...
build() {
    cmake --build --parallel "$(nproc)" --preset "$@"
}
