using DPend

pendulum = System(shape = :rods, l2 = 0.5, drag2 = 0.1, state = State(deg2rad(90), 0))
states = sample!(pendulum, 0:0.01:3)
tips = [point.tip for point in points(pendulum, states)]
println("the tip rose to ", maximum(tip.y for tip in tips), " m")

pendulum.gravity = 1.62
advance_by!(pendulum, 1)
println(energy(pendulum))
