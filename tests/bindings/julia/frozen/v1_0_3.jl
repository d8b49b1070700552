using DPend

pendulum = System()
add_force!(pendulum) do t, state
    (; q1 = 0.5 * cos(2t))
end

section = Canonical[]
add_angle_event!(pendulum, 1, 0; direction = :rising)
set_listener!(pendulum) do hit, system
    push!(section, system.canonical)
end
advance_to!(pendulum, 20)
foreach(println, section)
