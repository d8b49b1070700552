@testset "formulas" begin
    drive = "a = 4; dt = 2; torque1 = a*sin(dt*t)"
    system = System(a = 6, formula = drive)
    system[:dt] = 3
    system.a += 1
    restored = restore!(System(), snapshot(system))
    @test restored.formula == drive
    @test formula_parameters(restored) == (a = 7.0, dt = 3.0)
    @test restored.dt == System().dt
    @test :a in propertynames(system)
    @test occursin("a = 7.0", repr("text/plain", system))

    failure = thrown(() -> system.formula = "a = 1\ntorque1 = thetha1")
    @test failure.kind == :formula && occursin("line 2, column 11", failure.message)
    @test_throws ArgumentError system.formula = "torque1 = 1\0 + t"
    @test_throws "no property a" configure!(system; formula = "", a = 1)
    @test_throws "gain" system[:gain]
    @test (system.formula, system.a) == (drive, 7)

    ends = ensemble_advance(system, system.state, 2; a = [1.0, 3.0], start_time = 0.5)
    system.a, system.t = 3, 0.5
    @test ends[2] == after(system, 2.5)
end
