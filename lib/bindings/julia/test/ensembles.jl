@testset "members match single systems, on any number of tasks" begin
    starts, masses = State.(range(0, 3, 101), 1), [0.5 1 2]
    expected = [after(System(; state, m2), 5) for state in starts, m2 in vec(masses)]
    for tasks in (1, 2, 7)
        @test ensemble_advance(System(), starts, 5; m2 = masses, tasks) == expected
    end
    samples = ensemble_sample(System(), starts, [0, 5]; m2 = masses, tasks = 2)
    @test samples[1, :, 3] == starts && samples[2, :, :] == expected
    @test ensemble_advance(System(), starts[9], 5; m2 = vec(masses)) == expected[9, :]
    @test ensemble_advance(System(), (0, 1, 0, 0), 5)[] == expected[1, 2]
end

@testset "flips" begin
    system, starts = System(), [State(0.5, 0.5), State(3, 3)]
    @test can_flip.(system, starts) ==
        isfinite.(ensemble_first_flip(system, starts, 20)) ==
        [false, true]
end

@testset "a bad member is named, and the rest are kept" begin
    start = System().state
    failure = thrown(() -> ensemble_advance(System(), start, 1; m2 = [1, -1, 1]))
    @test failure.statuses == [:done, :parameter, :done]
    @test failure.values == [after(System(), 1), start, after(System(), 1)]
    @test occursin("1 of 3 members did not finish. The first is [2]", sprint(showerror, failure))
    @test thrown(() -> ensemble_advance(System(budget = 2), [start], 10)).statuses ==
        [:budget_spent]
end

@testset "ensemble arguments are checked" begin
    system, starts = System(), fill(State(), 2)
    @test_throws DimensionMismatch ensemble_advance(system, starts, 1; m2 = 1:3)
    @test_throws "tol is not a parameter" ensemble_advance(system, starts, 1; tol = 1.0e-9)
    @test_throws "at least 1" ensemble_advance(system, starts, 1; tasks = 0)
    @test failure_kind(() -> ensemble_advance(system, starts, NaN)) == :argument
    @test isempty(ensemble_advance(system, State[], 1))
    @test size(ensemble_sample(system, starts, Float64[])) == (0, 2)
end

@testset "progress counts up, and its exception stops every task" begin
    system, reports = System(), []
    starts = fill(system.state, 600)
    ensemble_advance(
        system,
        starts,
        20;
        tasks = 2,
        progress = (counts...) -> push!(reports, counts),
    )
    @test issorted(reports) && length(reports) >= 3 && last(reports) == (600, 600)

    mishap, calls = Mishap(1), Ref(0)
    progress(finished, total) = (calls[] += 1) == 3 && throw(mishap)
    @test thrown(() -> ensemble_advance(system, starts, 1.0e9; tasks = 2, progress)) === mishap
end

@testset "strobes, and starts past a stop" begin
    system = System(formula = "torque1 = sin(pi*t)")
    @test drive_period(system) ≈ 2
    @test drive_period(System(formula = "torque1 = t")) === nothing
    strobed = ensemble_strobe(system, State(1, 1), [2, 3], 2; skip = 1)
    @test strobed[:, 2] == ensemble_sample(system, State(1, 1), [6, 9])
    @test ensemble_confine(system, [State(0, 1)]; max2 = 0.3) == [State(0, 0.3)]
end
