# An ensemble's members, and how a call shares them out among tasks.

"""
    EnsembleError

Some members of an ensemble did not finish. `values` is the whole result, and `statuses` has one
symbol a member: `:done`, `:budget_spent`, or the kind of a [`DPendError`](@ref). `causes` explains
some of the failures, by the member's linear index, and `failures` has their whole records.
"""
struct EnsembleError{Values, Statuses} <: Exception
    values::Values
    statuses::Statuses
    causes::Dict{Int, String}
    failures::Vector{DPendError}
end

function EnsembleError(values, statuses, failures::Vector{DPendError} = DPendError[])
    # C's text begins with the member's index within its slice.
    reason(failure) = String(last(split(failure.message, ": "; limit = 2)))
    causes = Dict{Int, String}(each.member => reason(each) for each in failures)
    return EnsembleError(values, statuses, causes, failures)
end

function Base.showerror(io::IO, failure::EnsembleError)
    (; statuses) = failure
    index = findfirst(!=(:done), statuses)
    print(io, "EnsembleError: ", count(!=(:done), statuses), " of ", length(statuses))
    print(
        io,
        " members did not finish. The first is [",
        join(Tuple(index), ", "),
        "]: ",
        statuses[index],
    )
    isempty(failure.causes) && return
    explained, cause = minimum(failure.causes)
    print(io, "\n  [", join(Tuple(CartesianIndices(statuses)[explained]), ", "), "]: ", cause)
end

# Slices fill the widest vectors many times over, yet share out uneven work.
const SLICE_LENGTH = 256

# Callbacks may not be safe on several threads, so they get more than one only when asked.
default_tasks(system) = isempty(callbacks(system)) ? Threads.nthreads() : 1

"The ids of the varied parameters, and their values with one column a member."
function parameter_table(system, varied, shape)
    ids = parameter_ids(system, keys(varied))
    values = Matrix{Float64}(undef, length(varied), prod(shape))
    for (row, (_, given)) in enumerate(varied)
        reshape(view(values, row, :), shape) .= given
    end
    return ids, values
end

"""
Calls `work(slice, report)` for slices of `1:count`, on up to `tasks` tasks. `report(finished)` passes
the count over all slices to `progress`, and throws once any task has failed, so that all stop.
"""
function each_slice(work, count, tasks, progress)
    tasks >= 1 || throw(ArgumentError("tasks must be at least 1, not $tasks"))
    slices = collect(Iterators.partition(1:count, clamp(cld(count, tasks), 1, SLICE_LENGTH)))
    taken = Threads.Atomic{Int}(0)
    failures = Channel{CapturedException}(Inf)
    finished, total, turn = zeros(Int, length(slices)), Ref(0), ReentrantLock()

    report(index, members) = lock(turn) do
        isready(failures) && error("another task has failed")
        total[] += members - finished[index]
        finished[index] = members
        progress(total[], count)
    end
    function noting_failure(f)
        try
            f()
        catch exception
            put!(failures, CapturedException(exception, catch_backtrace()))
        end
    end
    function work_on_next()
        index = Threads.atomic_add!(taken, 1) + 1
        index <= length(slices) || return false
        work(slices[index], members -> report(index, members))
        report(index, length(slices[index]))
        return true
    end
    worker() = noting_failure(() -> while work_on_next() end)

    helpers = [Threads.@spawn(worker()) for _ in 2:min(tasks, length(slices))]
    worker()
    # Ctrl-C may arrive during the wait.
    while !all(istaskdone, helpers)
        noting_failure(() -> foreach(wait, helpers))
    end
    isready(failures) && throw_again(take!(failures))
end

call_progress(finished, callback) = guarded(() -> callback.f(Int(finished)))

progress_pointer(::T) where {T <: Callback} = @cfunction(call_progress, Int32, (Csize_t, Ref{T}))

"""
The members that `starts` and the varied parameters broadcast to, along with any `other_axes`, and how
to run them.
"""
function members_of(
    system,
    starts,
    other_axes...;
    tasks::Integer = default_tasks(system),
    progress = Returns(nothing),
    start_time::Real = 0,
    varied...,
)
    # One start, or an array of them, broadcasts against the arrays of parameters.
    given = starts isa AbstractArray && !(eltype(starts) <: Real) ? starts : Ref(starts)
    others = map(CartesianIndices, other_axes)
    shape = length.(Broadcast.combine_axes(given, 0, values(varied)..., others...))
    states = Array{row_type(system)}(undef, shape)
    states .= as_row.(eltype(states), given)
    ids, table = parameter_table(system, varied, shape)
    return (; system, shape, states, ids, table, start_time, tasks, progress)
end

"Room for an array of `T` with the size `each` for every member."
room_for(::Type{T}, members, each...) where {T} = Array{T}(undef, each..., members.shape...)

"An argument whose last dimensions are the members'. Each task gets only its own part."
struct Sliced{T}
    array::T
end

"What C gets of an argument, for the members in `slice` out of `count`."
part(argument, _, _) = argument
part((; array)::Sliced, slice, count) = pointer(
    array,
    (first(slice) - 1) * (length(array) ÷ count) + 1,
)

"Room for `each` states of every member."
room_for_states(members, each...) = room_for(eltype(members.states), members, each...)

"Makes an ensemble call with `arguments`, and then gives `result()`."
function run_ensemble(result, c_function, members, arguments...)
    (; system, states, ids, table) = members
    statuses = zeros(Int32, members.shape)
    failures = Channel{DPendError}(Inf)
    each_slice(length(states), members.tasks, members.progress) do slice, report
        callback = Callback(report)
        own(argument) = part(argument, slice, length(states))
        GC.@preserve states ids table arguments statuses callback begin
            rows = (own(Sliced(states)), length(ids), pointer(ids), own(Sliced(table)))
            hook = (progress_pointer(callback), pointer_from_objref(callback))
            raw = Ref(C.Members(
                sizeof(C.Members),
                length(slice),
                rows...,
                hook...,
                members.start_time,
                width_of(eltype(states)),
                0,
            ))
            status = read_status(
                c_function,
                system,
                raw,
                map(own, arguments)...,
                own(Sliced(statuses)),
            )
            status == C.DP_ERROR_MEMBER || return check(status)
            put!(failures, take_failure(status, first(slice)))
        end
    end
    close(failures)
    all(iszero, statuses) && return result()
    kinds = map(status -> name_of(STATUSES, status), statuses)
    throw(EnsembleError(result(), kinds, sort!(collect(failures); by = each -> each.member)))
end

"As `run_ensemble`, for a call whose last argument receives a `T` of the size `each` a member. `State` stands for the members' rows."
function ensemble_output(::Type{T}, each, c_function, members, arguments...) where {T}
    results = T === State ? room_for_states(members, each...) : room_for(T, members, each...)
    return run_ensemble(Returns(results), c_function, members, arguments..., Sliced(results))
end
