@testset "rollouts and gradients" begin
    knots, starts = [0, 0.25, 0.75], [State(0.1, 0.2), State(1, -1)]
    inputs = (torque1 = [1.0 -1.0; 3.0 -3.0], torque2 = [2.0, 0.5])
    function by_hand(theta1 = 1, nudge = 0)
        system = System(state = State(theta1, -1))
        for (t, first, second) in ((0.25, -1.0 + nudge, 2.0), (0.75, -3.0, 0.5))
            system.torque1, system.torque2 = first, second
            advance_to!(system, t)
        end
        return system.state
    end
    states = ensemble_rollout(System(), starts, knots, inputs)
    @test size(states) == (3, 2) && states[1, :] == starts
    @test states[3, 2] ≈ by_hand() atol = 1.0e-12
    @test ensemble_rollout(System(), starts[2], knots, inputs)[:, 2] == states[:, 2]
    @test_throws "torque1 must have one row" ensemble_rollout(System(), starts, 0:3, inputs)

    h = 1.0e-5
    by_input = (by_hand(1, h).theta2 - by_hand(1, -h).theta2) / 2h
    linearised = ensemble_linearise(System(), starts, knots, inputs)
    (; A, B) = linearised
    @test (A[:, :, 2, 2] * B[:, :, 1, 2])[2, 1] ≈ by_input atol = 1.0e-7
    by_states = fill(State(), 3, 2)
    by_states[3, 2] = State(0, 1)
    gradient = backpropagate(linearised, by_states)
    @test gradient.parameters[1, 1, 2] ≈ by_input atol = 1.0e-7
    @test gradient.starts[2].theta1 ≈
        (by_hand(1 + h).theta2 - by_hand(1 - h).theta2) / 2h atol = 1.0e-7
    @test_throws DimensionMismatch backpropagate(linearised, by_states[:, 1])
end
