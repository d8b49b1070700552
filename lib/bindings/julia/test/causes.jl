@testset "calls that only read a system name the field" begin
    system, bad = copy(System()), State(0, NaN)
    @test_throws "theta2" energy(system, [bad])
    @test_throws "theta2" mass_matrix(system, bad)
    @test_throws "duration" transition_matrix(system, NaN)
    @test_throws "= 1e+99" ensemble_advance(system, [bad], 1.0e99)
    @test_throws "budget = 2" transition_matrix(System(budget = 2), 10)
end

@testset "a member of a later slice is explained" begin
    m2 = ones(20, 30)
    m2[7, 29] = -1
    @test_throws "[7, 29]: m2 = -1" ensemble_advance(System(), State(), 1; m2, tasks = 2)
    @test_throws "m2 = -1" ensemble_advance(System(), State(), 1; m2 = -1)
end

@testset "calls with no system name their arguments" begin
    @test section_start(System(), -100, 0, 0) === nothing
    @test_throws "mass = -2" inertia_about_centre(mass = -2, centre = 1, about_joint = 1)
    @test_throws "about_centre = -3" inertia_about_joint(mass = 1, centre = 1, about_centre = -3)
    @test_throws "coordinates" from_convention((NaN, 0, 0, 0))
    @test_throws "theta1 = NaN" to_convention(State(NaN, 0))
    @test_throws "undecided" predictability_horizon(Lyapunov(System()), 1.0e-9, 0.1)
end

@testset "a failure is a record" begin
    @test thrown(() -> System(m2 = -1)).field == :m2
    @test thrown(() -> System(formula = "a = 1\ntorque1 = a*)")).place == (2, 13)
    @test thrown(() -> advance_to!(System(formula = "torque1 = 1/(t - 1.5)"), 2)).t ≈ 1.5
    m2 = [ones(599); -1]
    failure = only(thrown(() -> ensemble_advance(System(), State(), 1; m2)).failures)
    @test (failure.member, failure.field) == (600, :m2)
end

@testset "a monitor cancels long calls" begin
    system = set_monitor!(done -> done < 0.5 || error("enough"), System())
    @test_throws "enough" advance_to!(Lyapunov(system), 2000)
    @test_throws "enough" advance_to!(system, 2000)
    @test 1000 <= system.t < 2000
    @test resume!(set_monitor!(nothing, system)) == :done
end

@testset "the true motion is given or refused by name" begin
    @test exact(System(), 0:5:10)[3].theta1 == 0.43248633775803674
    @test thrown(() -> exact(System(dry1 = 1), [1])).field == :dry1
end
