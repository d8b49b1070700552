error_after_a_second(system) = abs(after(system, 1).theta1 - after(System(), 1).theta1)

@testset "a fixed-step method" begin
    coarse, fine = (set_integrator!(midpoint, System(; dt)) for dt in (1.0e-4, 5.0e-5))
    @test coarse.method == :custom
    @test log2(error_after_a_second(coarse) / error_after_a_second(fine)) ≈ 2 atol = 0.1
end

@testset "an error estimate drives the controller" begin
    options = (
        control = :error_estimate,
        variables = :canonical,
        error_order = 2,
        min_tolerance = 1.0e-7,
    )
    system = set_integrator!(System(); options...) do attempt
        start, middle = midpoint(attempt)
        attempt.error = attempt.h .* (middle .- start)
    end
    @test error_after_a_second(system) < 1.0e-5
end

@testset "a method's own length, memory and dense output" begin
    # Link 1 turns by 1 rad in the first step of 0.25 s, and by 2 rad in the second.
    interpolate(attempt) = attempt.dense = [zeros(4), attempt.change]
    restarts = Bool[]
    system = set_integrator!(
        System(state = State(0.5, 0));
        control = :own_length,
        interpolate,
    ) do attempt
        push!(restarts, attempt.restarted)
        attempt.workspace[end] += 1
        attempt.h = 0.25
        attempt.change = [attempt.workspace[end], 0, 0, 0]
    end
    @test after(system, 0.375).theta1 == 0.5 + 1 + 2 * 0.5^2
    @test restarts == [true, false]
end

@testset "an attempt cannot reach other memory" begin
    try_method(method) = step!(set_integrator!(method, System()))
    @test_throws "degree 25; the limit is 24" try_method(
        attempt -> attempt.dense = fill(zeros(4), 25),
    )
    @test_throws BoundsError try_method(attempt -> attempt.workspace[65] = 1)
    @test_throws "not t" try_method(attempt -> attempt.t = 1)
    kept = []
    try_method(attempt -> (push!(kept, attempt, attempt.workspace); midpoint(attempt)))
    @test_throws "only while" kept[1].h
    @test_throws "only while" derivative(kept[1], 0, zeros(4))
    @test_throws "only while" kept[2][1] = 1
end
