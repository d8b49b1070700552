# Repeats each case of tests/bindings/common/reference.c.

numbers(x::Real) = [Float64(x)]
numbers(x::AbstractMatrix) = numbers(vec(permutedims(x)))
numbers(x::Union{Tuple, AbstractVector}) = reduce(vcat, [numbers(item) for item in x])
numbers(x) = numbers([getfield(x, name) for name in propertynames(x)])

@testset "the same bits as C" begin
    lines = split.(eachline(ENV["DPEND_REFERENCE"]))
    rows = Dict(words[1] => parse.(Float64, words[2:end]) for words in lines)
    row(name, actual) = @test isequal((name, numbers(actual)), (name, pop!(rows, name)))
    forced(; more...) = System(;
        shape = :rods,
        l2 = 0.75,
        m1 = 2,
        drag2 = 0.125,
        wind_force = 0.5,
        charge2 = 1.5,
        bz = 0.25,
        torque1 = -0.375,
        more...,
    )
    probe = State(0.5, -1.25, 2, -0.75)

    row("readme", after(System(), 10))
    row("default", after(System(), 100))
    for method in DPend.method_names()
        row(String(method), after(forced(; method, formulation = :hamiltonian, dt = 0.002), 3))
    end
    system = forced()
    add_force!((t, state) -> (q1 = -0.5 * state.theta1, fx2 = 0.25 * t, at2 = 0.5), system)
    row("force", after(system, 3))
    row("integrator", after(set_integrator!(midpoint, forced()), 1.0005))
    row("impulse", after(apply_impulse!(forced(), 2, 0.5, (1, -2)), -1))

    system, hits = System(), []
    add_angle_event!(system, 1, 0.25; direction = :rising)
    add_flip_event!(system)
    add_event!((t, state) -> state.omega1 - state.omega2, system; direction = :falling)
    set_listener!(
        (hit, _) -> push!(hits, hit.t, hit.link, hit.direction == :rising ? 1 : -1),
        system,
    )
    advance_to!(system, 20)
    row("hits", hits)

    system = set_ledger!(forced())
    row("sample", sample!(system, [0.5, 1, 2]))
    row("canonical", system.canonical)
    for observe in (energy, momentum, points, ledger, reactions)
        row(string(observe), observe(system))
    end
    row("poses", solve_tip(system, (0.5, -1)).poses)

    row("restored", after(restore!(System(), UInt8.(rows["snapshot"])), 5))
    system = forced()
    advance_to!(system, 1)
    row("snapshot", snapshot(system))

    system = forced()
    row("derivative", derivative(system, Canonical(probe...)))
    row("jacobian", jacobian(system, probe))
    transition = transition_matrix(system, 1; formulation = :hamiltonian)
    row("transition", transition.matrix)
    row("transition_end", transition.final::Canonical)
    row("mass", mass_matrix(system, probe))
    row("bias", bias(system, probe))
    row("torques", inverse_dynamics(system, probe, [1.5, -0.5]))
    linear = linearisation(system, probe, (1.5, -0.5))
    row("a", linear.A)
    row("b", linear.B)
    modes = normal_modes(system, :down_up)
    row("modes", [modes.omega_squared; modes.shapes[:, 1]; modes.shapes[:, 2]])
    @test !modes.stable

    system = System()
    estimate = Lyapunov(system)
    advance_to!(estimate, 500)
    (; exponents, uncertainty, duration, verdict) = spectrum(estimate)
    @test verdict == :chaotic
    row("spectrum", [exponents; uncertainty; duration])
    row("horizon", predictability_horizon(estimate, 1.0e-9, 0.125))
    row("section_start", section_start(system, -10, 0.25, 0.5))
    row("section_bounds", section_bounds(system, -20))

    starts = [State(0.25, 0), State(2.5, 3), State(3, -2, 1, 0)]
    varied = (m2 = [0.5, 1.5, 2.5], gravity = 9:11)
    row("ensemble_advance", ensemble_advance(system, starts, 5; varied...))
    row("ensemble_sample", vec(ensemble_sample(system, starts, 1:2; varied...)))
    row("ensemble_first_flip", ensemble_first_flip(system, starts, 20; varied...))

    @test isempty(rows)
end
