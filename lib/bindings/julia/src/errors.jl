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
    formula = C.DP_ERROR_FORMULA,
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

# A const call passes its cause to the reporter, on the task that made the call.
const CAUSE = :DPend_cause

function note_cause(message, _)
    task_local_storage(CAUSE, unsafe_string(message))
    return C.DP_OK
end

reporter_pointer() = @cfunction(note_cause, Int32, (Ptr{Cchar}, Ptr{Cvoid}))

"Why the latest const call on this task failed with `status`."
take_cause(status) = pop!(task_local_storage(), CAUSE, status_text(status))::String

"Throws for the failure of a const call."
function check(status)
    status < 0 && throw(DPendError(name_of(STATUSES, status), take_cause(status)))
    return status
end

"""
Calls a C function that has no system, and whose last argument receives a `T`. It gives no cause, so
an error shows the values of `inputs`.
"""
function output_of(::Type{T}, c_function, arguments...; inputs...) where {T}
    output = Ref{T}()
    status = c_function(arguments..., output)
    status < 0 || return output[]
    given = join(("$name = $value" for (name, value) in inputs), ", ")
    throw(DPendError(name_of(STATUSES, status), "$given: $(status_text(status))"))
end
