# Statuses, as exceptions and symbols.

const STATUSES = (
    done = C.DP_OK,
    stopped_at_event = C.DP_STOPPED_AT_EVENT,
    budget_spent = C.DP_BUDGET_SPENT,
    null = C.DP_ERROR_NULL,
    argument = C.DP_ERROR_ARGUMENT,
    parameter = C.DP_ERROR_PARAMETER,
    state = C.DP_ERROR_STATE,
    memory = C.DP_ERROR_MEMORY,
    capacity = C.DP_ERROR_CAPACITY,
    unsupported = C.DP_ERROR_UNSUPPORTED,
    busy = C.DP_ERROR_BUSY,
    callback = C.DP_ERROR_CALLBACK,
    step_too_long = C.DP_ERROR_STEP_TOO_LONG,
    too_many_steps = C.DP_ERROR_TOO_MANY_STEPS,
    diverged = C.DP_ERROR_DIVERGED,
    no_solution = C.DP_ERROR_NO_SOLUTION,
    snapshot = C.DP_ERROR_SNAPSHOT,
    member = C.DP_ERROR_MEMBER,
)

"""
    DPendError

A failure in the library. `kind` is a symbol such as `:parameter` or `:no_solution`, and `message`
names the cause. A failed call leaves the last good state.
"""
struct DPendError <: Exception
    kind::Symbol
    message::String
end

DPendError(status::Int32) = DPendError(name_of(STATUSES, status), status_text(status))

Base.showerror(io::IO, failure::DPendError) = print(io, "DPendError: ", failure.message)

status_text(status) = unsafe_string(C.dp_status_text(status))

"The symbol for a C constant. A later library may give one that this package does not know."
name_of(table::NamedTuple, constant) = something(findfirst(==(constant), table), :unknown)

"The C constant for the symbol that the user gave as `what`."
function constant_of(table::NamedTuple, what, name)
    name isa Union{Symbol, AbstractString} &&
        haskey(table, Symbol(name)) &&
        return table[Symbol(name)]
    choices = join(repr.(keys(table)), ", ", " or ")
    throw(ArgumentError("$what must be $choices, not $(repr(name))"))
end

"Throws for a failure that has no message of its own."
check(status) = status < 0 ? throw(DPendError(status)) : status

"Calls a C function that runs no callback, and whose last argument receives a `T`."
function output_of(::Type{T}, c_function, arguments...) where {T}
    output = Ref{T}()
    check(c_function(arguments..., output))
    return output[]
end
