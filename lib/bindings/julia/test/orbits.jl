@testset "a family reaches its limit, or says why not" begin
    system = System()
    start = find_orbit(system, State(0.4, 0.54), 2.65)
    (; orbits, status) = follow_orbit(system, start, :energy, start.energy + 1; step = 0.25)
    @test status == :done
    @test orbits[end].energy ≈ start.energy + 1 atol = 1.0e-9
    @test follow_orbit(system, start, :l2, 1.1; step = 0.001, capacity = 3).status == :budget_spent
    system.state = orbits[end].state
    @test transition_matrix(system, orbits[end].period).matrix ≈ orbits[end].monodromy atol = 1.0e-7
    @test after(system, orbits[end].period) ≈ orbits[end].state atol = 1.0e-9
end

@testset "sections and their starts" begin
    spins = [State(), State(0, 0, 2, 2)]
    (; times, states) = ensemble_section(System(gravity = 0), spins, 5, 3; link = 2, angle = 1)
    @test isnan.(times) == [true false; true false; true true]
    @test times[1:2, 2] ≈ [0.5, 0.5 + π] atol = 1.0e-12
    @test states[2, 2].theta2 ≈ 1 + 2π atol = 1.0e-12

    system = System()
    surface, section = surface_starts(system, -15, 5; seed = 7), section_starts(system, -15, 3, 10)
    @test surface != surface_starts(system, -15, 5; seed = 8)
    @test all(start -> start.theta1 == 0, section)
    @test [each.total for each in energy(system, [surface; section])] ≈ fill(-15, 8) atol = 1.0e-11
    @test failure_kind(() -> surface_starts(system, -99, 1)) == :no_solution
end

@testset "indicators, and chaos that passes" begin
    system = System()
    (; exponent, megno) = ensemble_indicators(system, [system.state, State(0.1, 0.1)], 300)
    @test exponent[1] > 0.5 && megno[1] > 20
    @test exponent[2] < 0.05 && megno[2] < 2.5

    system.drag1 = system.drag2 = 0.01
    @test measure_horizon(system, deg2rad(0.1), 1, 100) ≈ 9.8 atol = 0.1
    estimate = Lyapunov(system)
    @test transient(estimate) === nothing
    advance_to!(estimate, 3000)
    @test transient(estimate) > 9.8
end
