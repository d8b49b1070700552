using DPend

pendulum = System()
advance_to!(pendulum, 10)
println(pendulum.theta1)
