# Calling Julia from C.
#
# An exception must not unwind through C, which would leave its handle half changed. The library
# calls back on the task that called it, so a callback leaves its exception in that task's storage,
# and the call throws it once C has returned.

"A function at a fixed address, for C's user pointer. Whoever owns the handle keeps it alive."
mutable struct Callback{F}
    const f::F
end

const PENDING = :DPend_pending_exception

"Runs the user's code for C, and gives the code that C expects."
function guarded(body::F) where {F}
    storage = task_local_storage()
    # An ensemble goes on to its other members, but the user's code must not outlive its exception.
    haskey(storage, PENDING) && return C.DP_ERROR_CALLBACK
    try
        reenable_sigint(body)
        return C.DP_OK
    catch exception
        storage[PENDING] = CapturedException(exception, catch_backtrace())
        return C.DP_ERROR_CALLBACK
    end
end

"Runs `call`, which enters C, and gives its status or throws what a callback threw."
function enter(call::F) where {F}
    # Ctrl-C waits until C returns or the user's code runs.
    return disable_sigint() do
        storage = task_local_storage()
        delete!(storage, CAUSE)
        status = call()
        haskey(storage, PENDING) && throw_again(pop!(storage, PENDING))
        status
    end
end

"Throws the very same exception. Its first backtrace is printed under \"caused by\"."
function throw_again(captured::CapturedException)
    try
        throw(captured)
    catch
        throw(captured.ex)
    end
end

Base.unsafe_convert(::Type{Ptr{Cvoid}}, callback::Callback) = pointer_from_objref(callback)
