using DPend
using LinearAlgebra
using Random
using Serialization
using Test

"What `f` throws."
function thrown(f)
    try
        f()
    catch exception
        return exception
    end
    error("nothing was thrown")
end

failure_kind(f) = (thrown(f)::DPendError).kind

function after(system, t)
    advance_to!(system, t)
    return system.state
end

function midpoint(attempt)
    (; t, h, y) = attempt
    start = derivative(attempt, t, y)
    middle = derivative(attempt, t + h / 2, y .+ h / 2 .* start)
    attempt.change = h .* middle
    return start, middle
end

@testset "DPend" begin
    @test isempty(detect_ambiguities(DPend))
    @test all(name -> haskey(Docs.meta(DPend), Docs.Binding(DPend, name)), names(DPend))
    include("systems.jl")
    include("callbacks.jl")
    include("integrators.jl")
    include("ensembles.jl")
    include("causes.jl")
    include("formulas.jl")
    include("joints.jl")
    include("rows.jl")
    include("surfaces.jl")
    include("gradients.jl")
    include("orbits.jl")
    # tests/bindings/julia/run supplies the folder of the reference tables.
    haskey(ENV, "DPEND_TABLES") && include("tables.jl")
    # tests/bindings/julia/run supplies the C program's output.
    haskey(ENV, "DPEND_REFERENCE") && include("same_bits.jl")
end
