@testset "properties" begin
    @test DPend.library_version() == pkgversion(DPend)
    system = System(; c2 = 0.25, l2 = 3, shape = :rods, damping_factor = 0.5, method = "rk4", t = 5)
    @test (system.c1, system.c2, system.l2, system.shape) == (0.5, 0.25, 3, :links)
    @test (system.method, system.damping_factor, system.t) == (:rk4, 0.5, 5)
    @test configure!(system; method = :auto, damping_factor = 1).method == :taylor
    system.state = [1, 2, 3, 4]
    system.omega2 = π
    @test system.state == State(1, 2, 3, π)
    system.instruction_set = :scalar
    system.formulation = :hamiltonian
    @test (system.instruction_set, system.formulation) == (:scalar, :hamiltonian)
    @test all(name -> getproperty(system, name) !== nothing, propertynames(system))
    others = setdiff(propertynames(system), keys(describe_parameters()))
    @test all(name -> occursin("`$name`", string(@doc System)), others)
    @test @inferred((system -> system.state.theta1 + system.l1 + system.t)(system)) == 7
    @test occursin("l2 = 3.0", repr("text/plain", system))
    @test eval(Meta.parse(repr(system.state))) == system.state
end

@testset "bad input is named, and changes nothing" begin
    system = System()
    before = snapshot(system)
    @test_throws r"m2.*-3" configure!(system; l1 = 2, method = :rk4, m2 = -3)
    @test failure_kind(() -> system.l1 = 0) == :parameter
    @test failure_kind(() -> system.theta1 = NaN) == :state
    @test failure_kind(() -> energy(system, [State(Inf, 0)])) == :state
    @test failure_kind(() -> sample!(system, [2, 1])) == :argument
    @test failure_kind(() -> restore!(system, before[1:(end - 1)])) == :snapshot
    @test failure_kind(() -> add_angle_event!(system, 3, 0)) == :argument
    @test_throws "euler" system.method = :euler
    @test_throws ArgumentError system.method = "rk4\0"
    @test_throws "no property length1" System(length1 = 2)
    @test_throws "no property length1" system.length1
    @test_throws ":point_masses, :rods or :links, not :rod" system.shape = :rod
    @test_throws "4 numbers, not 3" system.state = (1, 2, 3)
    @test_throws "4 numbers, not 5" derivative(system, zeros(5))
    @test_throws "not both" System(state = State(), canonical = Canonical())
    @test_throws "set_ledger!" ledger(system)
    @test snapshot(system) == before
end

@testset "evaluating states" begin
    # With the links in line, p1 = 2 omega1 + omega2 and p2 = omega1 + omega2.
    state, momenta = State(0, 0, 1, 2), Canonical(0, 0, 4, 3)
    system = System(canonical = momenta)
    @test system.state == state == state_of(system, momenta)
    @test canonical(system, fill(state, 2, 3)) == fill(momenta, 2, 3)
    @test energy(system).kinetic == energy(system, [0, 0, 1, 2]).kinetic == 5
    @test energy.(system, [state]) == energy(system, view([state, state], 2:2)) == [energy(system)]
    @test momentum(system, [(0, 0, 1, 2)]) == [momentum(system)]
    @test points(system, state) == points(system)
    @test isempty(points(system, State[]))
    @test_throws MethodError energy(system, momenta)
    @test energy_variation(apply_impulse!(system, 2, 1, [-3, 0])) ≈ -4.5
end

@testset "stepping" begin
    expected = after(System(), 16)
    framed, budgeted = System(), System(budget = 10)
    foreach(_ -> advance_by!(framed, 1 // 64), 1:1024)
    @test advance_to!(budgeted, 16) == :budget_spent
    @test counts(budgeted).steps == 10
    while resume!(budgeted) != :done end
    @test framed.state == budgeted.state == last(sample!(System(), 0:0.5:16)) == expected
    system = System(method = :rk4, dt = 0.01)
    @test step!(system) == :done && system.t == 0.01
end

@testset "a stopping event cuts samples short" begin
    system = System(gravity = 0, state = (0, 0, 1, 1))
    event = add_angle_event!(system, 2, 2.5; stop = true)
    @test last_hit(system) === nothing
    states = [State()]
    @test sample!(system, 1:3, states) == :stopped_at_event
    @test length(states) == 3
    hit = last_hit(system)
    @test (hit.event, hit.link, hit.direction, hit.state) == (event, 2, :rising, system.state)
    @test hit.t ≈ 2.5
    @test advance_to!(remove_event!(system, event), 20) == :done
end

@testset "copies continue bit for bit" begin
    system = System(drag1 = 0.01)
    advance_to!(system, 1.2345)
    stream = IOBuffer()
    serialize(stream, [system, system])
    copies = [copy(system), deepcopy(system), restore!(System(), snapshot(system))]
    append!(copies, deserialize(seekstart(stream)))
    expected = after(system, 60)
    @test all(other -> other !== system && after(other, 60) == expected, copies)
    add_force!((t, state) -> nothing, system)
    @test_throws "with callbacks" serialize(IOBuffer(), system)
end

@testset "matrices act on column vectors" begin
    rng = Xoshiro(1)
    system = System(l2 = 0.5, m1 = 3, friction2 = 0.1)
    for _ in 1:5
        state, push, accelerations = State(randn(rng, 4)), 1.0e-6 * randn(rng, 4), randn(rng, 2)
        y = collect(state)
        change = (derivative(system, y + push) - derivative(system, y - push)) / 2
        @test jacobian(system, y) * push ≈ change rtol = 1.0e-7
        torques = inverse_dynamics(system, state, accelerations)
        @test mass_matrix(system, state) * accelerations + bias(system, state) ≈
            [1 -1; 0 1] * torques
        @test (derivative(system, y) + linearisation(system, state).B * torques)[3:4] ≈
            accelerations
    end
    modes = normal_modes(System(gravity = 1))
    @test modes.stable && modes.omega_squared ≈ [2 - √2, 2 + √2]
    @test modes.shapes ≈ [normalize([1, √2]) normalize([1, -√2])]
end

@testset "requests without a solution" begin
    system = System()
    (; poses, reached) = solve_tip(system, (5, 0))
    @test !reached && poses[1] ≈ State(π / 2, π / 2)
    @test section_start(system, -29, 3, 0) === section_bounds(system, -100) === nothing
    @test failure_kind(() -> predictability_horizon(Lyapunov(system), 0, 1)) == :no_solution
end

@testset "conversions" begin
    @test from_convention([1, 0.5, 2, 0.25]; relative_elbow = true) == State(1, 1.5, 2, 2.25)
    @test to_convention(State(1, 1.5, 2, 2.25); relative_elbow = true) == [1, 0.5, 2, 0.25]
    @test abs(from_convention(zeros(4); from_upright = true).theta1) ≈ π
    @test inertia_about_centre(mass = 2, centre = 0.5, about_joint = 3) == 2.5
    @test inertia_about_joint(mass = 2, centre = 0.5, about_centre = 2.5) == 3
end

@testset "parameters describe themselves" begin
    system, table = System(), describe_parameters()
    @test (table.gravity.unit, table.gravity.default) == ("m/s^2", 9.80665)
    for (name, info) in pairs(table)
        @test info.lowest <= getproperty(system, name) == info.default <= info.highest
    end
end
