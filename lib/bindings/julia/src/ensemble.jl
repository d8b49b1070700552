# Many pendulums at once, across vector lanes and threads.

"""
    EnsembleError

Some members of an ensemble did not finish. `values` is the whole result, and `statuses` has one
symbol a member: `:done`, `:budget_spent`, or the kind of a [`DPendError`](@ref). `causes` explains
some of the failures, by the member's linear index.
"""
struct EnsembleError{Values, Statuses} <: Exception
    values::Values
    statuses::Statuses
    causes::Dict{Int, String}
end

EnsembleError(values, statuses) = EnsembleError(values, statuses, Dict{Int, String}())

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
function parameter_table(varied, shape)
    ids = Int32[]
    values = Matrix{Float64}(undef, length(varied), prod(shape))
    for (row, (name, given)) in enumerate(varied)
        haskey(PARAMETERS, name) || throw(ArgumentError("$name is not a parameter of the model"))
        push!(ids, PARAMETERS[name])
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

"The member of `slice` that the library explained, and why it failed. C counts from 0."
function member_cause(slice)
    offset, cause = match(r"^member (\d+): (.*)"s, take_cause(C.DP_ERROR_MEMBER))
    return first(slice) + parse(Int, offset) => String(cause)
end

"Makes an ensemble call, whose result for each member is an array of `T` with the size `each`."
function run_ensemble(
    ::Type{T},
    each,
    c_function,
    system,
    inputs,
    starts;
    tasks::Integer = default_tasks(system),
    progress = Returns(nothing),
    varied...,
) where {T}
    # One start, or an array of them, broadcasts against the arrays of parameters.
    states = starts isa AbstractArray && !(eltype(starts) <: Real) ? starts : Ref{State}(starts)
    shape = length.(Broadcast.combine_axes(states, 0, values(varied)...))
    members = Array{State}(undef, shape)
    members .= states
    ids, table = parameter_table(varied, shape)
    results = Array{T}(undef, each..., shape...)
    statuses = zeros(Int32, shape)
    causes = Channel{Pair{Int, String}}(Inf)
    each_slice(length(members), tasks, progress) do slice, report
        callback = Callback(report)
        at(array, stride) = pointer(array, (first(slice) - 1) * stride + 1)
        GC.@preserve members ids table results statuses callback begin
            rows = (length(ids), pointer(ids), at(table, length(ids)))
            hook = (progress_pointer(callback), pointer_from_objref(callback))
            raw = Ref(C.Members(sizeof(C.Members), length(slice), at(members, 1), rows..., hook...))
            outputs = (at(results, prod(each)), at(statuses, 1))
            status = read_status(c_function, system, raw, inputs..., outputs...)
            status == C.DP_ERROR_MEMBER ? put!(causes, member_cause(slice)) : check(status)
        end
    end
    close(causes)
    all(iszero, statuses) && return results
    kinds = map(status -> name_of(STATUSES, status), statuses)
    throw(EnsembleError(results, kinds, Dict{Int, String}(collect(causes))))
end

"""
    ensemble_advance(system, starts, duration; tasks, progress, parameters...) -> Array{State}

The state of each member after `duration` (s, of either sign). `starts` is a state or an array of
them. Keywords such as `m2 = masses` vary parameters; all broadcast together, and the result has
their shape. Each member gets the same bits as a copy of `system` with its parameters, its start and
time 0.

- `tasks` is the number of Julia's threads by default, or 1 if the system has callbacks.
- `progress(finished, total)` is called every few milliseconds, by one task at a time. An exception
  from it cancels the call.

If any member does not finish, an [`EnsembleError`](@ref) holds all the results; such a member keeps
its start.
"""
ensemble_advance(system::System, starts, duration::Real; keywords...) = run_ensemble(
    State,
    (),
    C.dp_ensemble_advance,
    system,
    (duration,),
    starts;
    keywords...,
)

"""
    ensemble_sample(system, starts, times; tasks, progress, parameters...) -> Array{State}

As [`ensemble_advance`](@ref), at `times` (s), which lead away from 0. Time is the first dimension
of the result. States that a member does not reach are NaN.
"""
function ensemble_sample(system::System, starts, times; keywords...)
    instants = vec(collect(Float64, times))
    each, inputs = size(instants), (length(instants), instants)
    return run_ensemble(State, each, C.dp_ensemble_sample, system, inputs, starts; keywords...)
end

"""
    ensemble_first_flip(system, starts, duration; tasks, progress, parameters...) -> Array{Float64}

As [`ensemble_advance`](@ref), for the time (s) of each member's first flip within `duration`: `Inf`
if it has none, and NaN if it failed.
"""
ensemble_first_flip(system::System, starts, duration::Real; keywords...) = run_ensemble(
    Float64,
    (),
    C.dp_ensemble_first_flip,
    system,
    (duration,),
    starts;
    keywords...,
)

"""
    can_flip(system, state = system.state) -> Bool

False if `state` lacks the energy ever to bring a link upright. With motor torques or force callbacks
there is no such bound, and it is true.
"""
can_flip(system::System, state = system.state) = query(
    Int32,
    C.dp_can_flip,
    system,
    Ref{State}(state),
) !=
    0
