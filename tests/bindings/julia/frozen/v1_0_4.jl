using DPend

pendulum = System(dt = 0.0005)
set_integrator!(pendulum) do attempt
    (; t, h, y) = attempt
    start = derivative(attempt, t, y)
    attempt.change = h .* derivative(attempt, t + h / 2, y .+ h / 2 .* start)
end
advance_to!(pendulum, 10)
println("energy error: ", energy_variation(pendulum), " J")
