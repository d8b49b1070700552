@testset "an impact is heard with its impulse" begin
    # Spinning as one with the elbow locked, the pendulum has an inertia of 1 + 4.
    system = System(gravity = 0, min2 = 0, max2 = 0, max1 = 1, state = (0, 0, 2, 2))
    @test last_contact(system) === nothing
    @test_throws ":impact" add_contact_event!(system, :bounce)
    add_contact_event!(system, :impact)
    heard = []
    set_listener!((hit, running) -> push!(heard, (hit.t, last_contact(running))), system)
    advance_to!(system, 1)
    t, contact = only(filter(entry -> entry[2].joint == 1, heard))
    @test contact.kind == :impact
    @test [t, contact.impulse] ≈ [0.5, -10] atol = 1.0e-12

    configure!(system; min1 = 2, max1 = 3, theta1 = 2.5, theta2 = 2.5)
    @test (system.min1, system.theta2) == (2, 2.5)
    @test_throws "max1" configure!(system; max1 = 2.6, theta1 = 2.7, theta2 = 2.7)
    @test system.max1 == 3
end

@testset "holding torques and joint inertias" begin
    system = System(dry1 = 9, dry2 = 9, state = State(0.1, 0.2))
    @test contact_torques(system) ≈ 9.80665 * [2sin(0.1) + sin(0.2), sin(0.2)] atol = 1.0e-12
    set_joint_inertias!(system, 1.5, 1.25; rotor_inertia = 0.01, gear_ratio = 6)
    @test mass_matrix(system, State())[2, 2] ≈ 1.25 + 0.36 atol = 1.0e-14
end

@testset "a carried lantern trails, alone and in a crowd" begin
    system = System(drag1 = 1, drag2 = 1, state = State())
    crowd = fill(Carried(State()), 2)
    frame() = ensemble_carry!(system, crowd, [(0.5, 0), (-0.5, 0)], 0.1; gravity = [9.80665, 5])
    for _ in 1:600
        frame()
        carry!(system, (0.5, 0), 0.1)
    end
    trail = -atan(5 / 9.80665)
    @test system.state ≈ State(trail, trail) atol = 1.0e-9
    @test crowd[1].state ≈ State(trail, trail) atol = 1.0e-9
    @test frame()[:, 2, 2] ≈ [√2, -√2] atol = 1.0e-9
    @test_throws DimensionMismatch ensemble_carry!(system, crowd, (0, 0), 0.1; m1 = [1 2])
end
