using DPend

pendulum = System()
angles = range(-3, 3, 40)
flip_map = ensemble_first_flip(pendulum, State.(angles, angles'), 10)
println(count(isfinite, flip_map), " of ", length(flip_map), " starts flip within 10 s")

sweep = ensemble_advance(pendulum, pendulum.state, 5; m2 = 1:3, l2 = [0.5 1])
println(size(sweep))

estimate = Lyapunov(pendulum)
advance_to!(estimate, 1000)
println(spectrum(estimate))
