@testset "surfaces" begin
    # Link 2 props up the elbow, so the floor gives 2g upward and g tan(0.6) sideways.
    propped, frame = State(π / 2, 0.6), 1 / 60
    ground, ceiling = Surface((0, -cos(0.6)), (0, 1); friction = 1), Surface((0, 9), (0, -1))
    system = System()
    system.state = propped
    (; status, touches, pivot_impulse) = carry_among!(system, (0, 0), frame, [ceiling, ground])
    @test status == :done
    @test touches[2, 2].impulse_y ≈ 2 * 9.80665 * frame
    @test touches[2, 1].impulse_y == 0
    @test pivot_impulse[1] ≈ -9.80665 * tan(0.6) * frame
    @test_throws DPendError carry_among!(system, (0, 0), frame, [Surface((0, 0), (0, 0))])

    crowd = fill(Carried(propped), 2)
    outcome = ensemble_carry_among!(system, crowd, (0, 0), frame, [ceiling ground])
    @test crowd[1].state.omega1 < 0 == crowd[2].state.omega1
    @test outcome.touches[2, 1, 2] == touches[2, 2]
    @test outcome.pivot_impulses[1, 2] == pivot_impulse[1]
end
