@testset "a cart and a formula's states" begin
    start = (1.0, 0.5, 0.1, -0.2, 0.3, 0.4, 0.7)
    wide(forces = "") = System(cart_mass = 2, formula = "z' = theta1 - z; $forces", row = start)
    system = wide()
    @test state_names(system) == (fieldnames(State)..., :cart_x, :cart_v, :z)
    @test (system.z, system.row.cart_x, system.state) == (0.7, 0.3, State(start[1:4]))
    @test System(cart_mass = 1, cart_min = 2, cart_x = 3).row.cart_x == 3
    (; energy, momentum, converted) = observe(system, start)
    @test energy == DPend.energy(system) && converted == system.canonical_row
    @test converted[6] ≈ momentum.linear_x
    @test_throws "cart_x, cart_v, z" ensemble_advance(system, system.state, 1)
    @test_throws "cart" Lyapunov(system)

    (; A, B) = linearisation(system, start)
    @test A ≈ jacobian(system, start) && A[7, :] == [1, 0, 0, 0, 0, 0, -1]
    pushed = configure!(copy(system); cart_force = 1)
    @test B[:, 3] ≈ derivative(pushed, start) - derivative(system, start)
    path = ensemble_linearise(system, start, [0, 0.5], (; cart_force = [1.0]))
    @test backpropagate(path, [zeros(7), [zeros(6); 1]]).starts[].z ≈ exp(-0.5)

    add_force!((t, row) -> (; q1 = row.z - row.cart_x), system)
    add_event!((t, row) -> row.cart_x - 0.35, system; stop = true)
    set_integrator!(midpoint, system; takes_rows = true)
    @test advance_to!(system, 1) == :stopped_at_event && system.cart_x ≈ 0.35
    spelt = only(sample!(wide("torque1 = z - cart_x"), [system.t]))
    @test collect(system.row) ≈ collect(spelt) atol = 1.0e-5
end
