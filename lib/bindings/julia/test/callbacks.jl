# Mutable, so that `===` means the very same object.
mutable struct Mishap <: Exception
    code::Int
end

function with_force(force)
    system = System()
    add_force!(force, system)
    return system
end

@testset "an exception reaches the caller intact" begin
    mishap = Mishap(7)
    late(t) = t > 1 ? throw(mishap) : nothing
    force = with_force((t, state) -> late(t))
    event, listener = System(), System()
    add_event!((t, state) -> something(late(t), 1), event)
    add_angle_event!(listener, 1, 0)
    set_listener!((hit, system) -> late(hit.t), listener)
    method = set_integrator!(attempt -> (late(attempt.t); midpoint(attempt)), System())
    for system in (event, listener, method, set_integrator!(midpoint, copy(force)), force)
        @test thrown(() -> advance_to!(system, 10)) === mishap
        @test 0.5 < system.t < 3 && abs(energy_variation(system)) < 1.0e-2
        system.t = 0
        @test advance_to!(system, 0.5) == :done
    end

    states = State[]
    @test thrown(() -> sample!(force, [0.6, 0.7, 2], states)) === mishap
    @test length(states) == 2

    force.t = 2
    state = force.state
    for call in (derivative, jacobian, bias, linearisation)
        @test thrown(() -> call(force, state; t = 2)) === mishap
    end
    for call in (ensemble_advance, ensemble_sample, ensemble_first_flip)
        @test thrown(() -> call(force, fill(State(0.5, 0), 9), 2; tasks = 3)) === mishap
    end
    @test thrown(() -> reactions(force)) === mishap
    @test thrown(() -> transition_matrix(force, 1)) === mishap
    @test thrown(() -> advance_to!(Lyapunov(force), 1)) === mishap
end

@noinline faulty_force(t, state) = (; q1 = sqrt(-1 - t))

@testset "the report shows where the callback threw" begin
    report = try
        advance_to!(with_force(faulty_force), 1)
    catch
        sprint(show, current_exceptions())
    end
    @test occursin("DomainError", report) && occursin("faulty_force", report)
end

@testset "each task gets its own exception" begin
    system = with_force((t, state) -> (yield(); throw(Mishap(t))))
    tasks = [Threads.@spawn(thrown(() -> bias(system, State(); t))) for t in 1:8]
    @test [fetch(task).code for task in tasks] == 1:8
end

@testset "a wrong result is refused" begin
    @test failure_kind(() -> step!(with_force((t, state) -> (; q1 = NaN)))) == :callback
    @test_throws "not (torque = 1,)" step!(with_force((t, state) -> (; torque = 1)))
    @test_throws "named tuple" step!(with_force((t, state) -> 1.0))
    system = System()
    add_event!((t, state) -> state.theta1 > 0, system)
    @test_throws "changes sign" step!(system)
end

@testset "a callback cannot change its system" begin
    system = System()
    id = add_force!((t, state) -> remove_force!(system, 1), system)
    @test failure_kind(() -> step!(system)) == :busy
    @test failure_kind(() -> reactions(system)) == :busy
    @test remove_force!(system, id).method == :taylor
end

@testset "a listener sees the copy that is running" begin
    original, seen = System(), []
    add_angle_event!(original, 1, 0; stop = true)
    set_listener!((hit, system) -> push!(seen, system), original)
    other = copy(original)
    advance_to!(other, 10)
    @test only(seen) === other
    advance_to!(set_listener!(nothing, other), 10)
    @test length(seen) == 1
end

# Each of these leaves the callback's data reachable only through what it returns.
@noinline function sole_owner(derive)
    torque = Ref(0.5)
    system = with_force((t, state) -> (; q1 = torque[]))
    owner = derive(system)
    remove_force!(system, 1)
    return owner, WeakRef(torque)
end

@noinline function abandoned()
    system = System()
    set_listener!((hit, _) -> system, system)
    return WeakRef(system)
end

@testset "callbacks live as long as a handle points to them" begin
    copied, held_by_copy = sole_owner(copy)
    estimate, held_by_estimate = sole_owner(Lyapunov)
    _, removed = sole_owner(identity)
    cycle = abandoned()
    GC.gc()
    GC.gc()
    @test held_by_copy.value[] == held_by_estimate.value[] == 0.5
    @test removed.value === cycle.value === nothing
    @test after(copied, 1) ≈ after(System(torque1 = 0.5), 1)
    @test advance_to!(estimate, 1) == :done
end

@testset "a callback keeps its id through a snapshot" begin
    # The same events in the opposite order, so the two systems' ids collide.
    saved, system = System(), System()
    add_flip_event!(saved)
    add_event!((t, state) -> t - 0.5, saved; stop = true)
    id = add_event!((t, state) -> t - 0.5, system; stop = true)
    add_flip_event!(system)
    restore!(system, snapshot(saved))
    @test advance_to!(copy(system), 1) == :stopped_at_event
    @test advance_to!(remove_event!(system, id), 1) == :done
end

@testset "a collection inside a callback spares the running system" begin
    calls = Ref(0)
    collecting(t, state) = (calls[] += 1) in (1, 100) ? GC.gc(false) : nothing
    @test sample!(with_force(collecting), [1]) == sample!(with_force(Returns(nothing)), [1])
end

@testset "a finalized system refuses calls" begin
    system = System()
    estimate = Lyapunov(system)
    foreach(finalize, (system, estimate))
    @test failure_kind(() -> system.t) == failure_kind(() -> step!(system)) == :null
    @test failure_kind(() -> spectrum(estimate)) == :null
end

@testset "a short pulse is not stepped over" begin
    for max_step in (Inf, 0.01)
        system = System(; state = State(), max_step)
        add_force!((t, state) -> (; q1 = 1.1 < t < 1.2 ? 1.0 : 0.0), system)
        @test after(system, 4).theta1 ≈ -0.007025086 atol = 1.0e-9
        @test counts(system).steps >= 4 / max_step
    end
end

@testset "ids that wrap replace no live callback" begin
    system = System()
    first_id = add_force!((t, state) -> (; q1 = 1.0), system)
    before = snapshot(system)
    remove_event!(system, add_flip_event!(system))
    body = snapshot(system)[1:(end - 8)]
    at = findfirst(body .!= before[eachindex(body)])
    body[at:(at + 3)] = reinterpret(UInt8, [typemax(Int32)])
    checksum = foldl(
        (hash, byte) -> xor(hash, byte) * 0x00000100000001b3,
        body;
        init = 0xcbf29ce484222325,
    )
    restore!(system, [body; reinterpret(UInt8, [checksum])])
    @test (first_id, add_force!(Returns(nothing), system)) == (1, 2)
    GC.gc()
    @test advance_to!(system, 1) == :done
end
