function table(name)
    cells(line) = strip.(split(line, r",(?=(?:[^\"]*\"[^\"]*\")*[^\"]*$)"), '"')
    header, rows... = cells.(readlines(joinpath(ENV["DPEND_TABLES"], name)))
    @test !isempty(rows)
    return [Dict(zip(header, row)) for row in rows]
end

number(row, column) = parse(Float64, row[column])
state_in(row, suffix = "") = State([number(row, "$name$suffix") for name in fieldnames(State)])

function system_of(row)
    model = Dict{Symbol, Any}(:formula => row["formula"], :state => state_in(row, "_0"))
    for (name, value) in split.(split(row["model"]), '=')
        model[Symbol(name)] = parse(Float64, value)
    end
    return DPend.configure_from!(System(), model)
end

@testset "the reference table $name" for name in ("forces.csv", "contact.csv")
    for row in table(name)
        @test after(system_of(row), number(row, "t")) ≈ state_in(row) atol = number(row, "allowed")
    end
end

@testset "the reference gradients" begin
    for row in table("gradients.csv")
        system, by = system_of(row), [:omega2, Symbol(row["by"])]
        (; derivatives) = ensemble_sensitivities(
            system,
            fill(system.state, 2),
            [0, number(row, "t")],
            by,
        )
        @test State(derivatives[:, 2, 2, 2]) ≈ state_in(row) atol = number(row, "allowed")
    end
end

@testset "the reference orbits" begin
    for row in table("orbits.csv")
        system, largest = system_of(row), number(row, "largest_multiplier")
        level = isempty(system.formula) ? energy(system).total : nothing
        guess = collect(system.state) + [0, 0, 0.001, 0]
        orbit = find_orbit(system, guess, number(row, "period"); energy = level, turns = (0, 0))
        @test orbit.period ≈ number(row, "period") atol = 1.0e-9
        @test tr(orbit.monodromy) ≈ number(row, "trace") atol = 1.0e-6 * largest
        @test abs(orbit.multipliers[1]) ≈ largest rtol = 1.0e-4
        @test orbit.stable == (largest <= 1)
    end
end

@testset "the reference states" begin
    for row in table("states.csv")
        numbers(column) = parse.(Float64, split(row[column]))
        model = (Symbol(n) => parse(Float64, x) for (n, x) in split.(split(row["model"]), '='))
        shape = row["case"] == "cost" ? :links : :point_masses
        system = System(; shape, formula = row["formula"], row = numbers("start"), model...)
        t, start = number(row, "t"), system.row
        found = if isempty(row["by"])
            @test sample!(system, [t]) == ensemble_sample(system, start, [t])
            collect(system.row)
        else
            vec(ensemble_sensitivities(system, start, [t], row["by"]).derivatives)
        end
        @test maximum(abs, found - numbers("values")) <= number(row, "allowed")
    end
end
