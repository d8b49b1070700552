# Finding the C library.

const HOW_TO_INSTALL = """
To install it, run this in a clone of the dpend repository:

    meson setup build && meson install -C build

Or set the environment variable DPEND_LIBRARY to the library's file, such as
build/lib/libdpend.$(Libdl.dlext)."""

const LIBRARY_FILES = if Sys.iswindows()
    ["libdpend-1.dll", "dpend-1.dll"]
elseif Sys.isapple()
    ["libdpend.1.dylib"]
else
    ["libdpend.so.1"]
end

function pkg_config_folders()
    Sys.which("pkg-config") === nothing && return String[]
    return readlines(pipeline(ignorestatus(`pkg-config --variable=libdir dpend`); stderr = devnull))
end

# Meson installs here by default, and the loader does not look until `ldconfig` has run.
default_folders() = joinpath.("/usr/local", ["lib", "lib64", "lib/$(Sys.ARCH)-linux-gnu"])

function open_installed()
    for folders in (() -> [""], pkg_config_folders, default_folders)
        for folder in folders(), file in LIBRARY_FILES
            handle = Libdl.dlopen(joinpath(folder, file); throw_error = false)
            handle === nothing || return handle
        end
    end
    error("DPend could not find the dpend C library. $HOW_TO_INSTALL")
end

function open_named(path)
    try
        return Libdl.dlopen(isfile(expanduser(path)) ? abspath(expanduser(path)) : path)
    catch cause
        error("DPEND_LIBRARY is $(repr(path)): $(sprint(showerror, cause))\n$HOW_TO_INSTALL")
    end
end

function find_library()
    named = get(ENV, "DPEND_LIBRARY", "")
    handle = isempty(named) ? open_installed() : open_named(named)
    path = Libdl.dlpath(handle)
    get_version = Libdl.dlsym(handle, :dp_version; throw_error = false)
    get_version === nothing && error("$path is not the dpend library. $HOW_TO_INSTALL")
    found = VersionNumber(unsafe_string(@ccall $get_version()::Cstring))
    needed = VersionNumber(C.DP_VERSION_MAJOR, C.DP_VERSION_MINOR)
    if found.major != needed.major || found < needed
        error(
            "$path is dpend $found; DPend needs $needed or a later $(needed.major).x. $HOW_TO_INSTALL",
        )
    end
    return path
end

"The version of the C library in use."
library_version() = VersionNumber(unsafe_string(C.dp_version()))

# The library names its parameters and options, so a later one brings its new ones along.
const PARAMETERS = Dict{Symbol, Int32}()
const OPTIONS = Dict{Symbol, Int32}()

function names_from(name_at)
    pointers = Iterators.takewhile(!=(C_NULL), Iterators.map(name_at, Iterators.countfrom(0)))
    return Symbol[Symbol(unsafe_string(pointer)) for pointer in pointers]
end

function read_names()
    for (ids, name_at) in (PARAMETERS => C.dp_parameter_name, OPTIONS => C.dp_option_name)
        for (index, name) in enumerate(names_from(name_at))
            ids[name] = index - 1
        end
    end
end

"The names that a system's `method` can take."
method_names() = names_from(C.dp_method_name)
