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
names the cause. A failed call leaves the last good state. These are `nothing` where they do not apply:

- `field`: the parameter, option, state variable or argument that is at fault, such as `:m2`.
- `member`: the linear index of the ensemble's member that failed.
- `t`: the time at which the motion failed.
- `place`: the line and column in the formula.
"""
struct DPendError <: Exception
    kind::Symbol
    message::String
    field::Union{Symbol, Nothing}
    member::Union{Int, Nothing}
    t::Union{Float64, Nothing}
    place::Union{Tuple{Int, Int}, Nothing}
end

DPendError(kind, message) = DPendError(kind, message, nothing, nothing, nothing, nothing)

text_of(characters) = String(collect(Iterators.takewhile(!iszero, characters .% UInt8)))

"`first` is the index of the member that C counts as 0."
function DPendError(status::Int32, record::C.Failure, first = 1)
    return DPendError(
        name_of(STATUSES, status),
        text_of(collect(record.text)),
        record.field[1] == 0 ? nothing : Symbol(text_of(collect(record.field))),
        record.member < 0 ? nothing : first + record.member,
        isnan(record.t) ? nothing : record.t,
        record.line == 0 ? nothing : (record.line, record.column),
    )
end

"The failure that a handle has recorded."
function recorded_failure(status, c_function, owner)
    record = Ref{C.Failure}()
    c_function(owner, record)
    return DPendError(status, record[])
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

function note_cause(record, _)
    task_local_storage(CAUSE, unsafe_load(record))
    return C.DP_OK
end

reporter_pointer() = @cfunction(note_cause, Int32, (Ptr{C.Failure}, Ptr{Cvoid}))

"Why the latest const call on this task failed with `status`."
function take_failure(status, first = 1)
    record = pop!(task_local_storage(), CAUSE, nothing)
    record === nothing && return DPendError(name_of(STATUSES, status), status_text(status))
    return DPendError(status, record, first)
end

"Throws for the failure of a const call."
function check(status)
    status < 0 && throw(take_failure(status))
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
