# The structs that cross to C, and arrays of doubles.

@doc """
    State(theta1, theta2, omega1 = 0, omega2 = 0)
    State(; theta1 = 0, theta2 = 0, omega1 = 0, omega2 = 0)

Absolute angles (rad), which count whole turns, and their rates (rad/s). It iterates over its four
numbers, and a tuple or vector of four converts to it.
""" State

@doc """
    Canonical(theta1, theta2, p1, p2)

Absolute angles (rad) and their momenta (kg m²/s), without any magnetic vector potential.
""" Canonical

State(theta1::Real, theta2::Real) = State(theta1, theta2, 0, 0)
State(; theta1 = 0, theta2 = 0, omega1 = 0, omega2 = 0) = State(theta1, theta2, omega1, omega2)
Canonical(; theta1 = 0, theta2 = 0, p1 = 0, p2 = 0) = Canonical(theta1, theta2, p1, p2)

const Variables = Union{State, Canonical}
const Numbers = Union{Tuple{Vararg{Real}}, AbstractVector{<:Real}}

(::Type{T})(numbers::Numbers) where {T <: Variables} = T(doubles(Val(4), "a state", numbers)...)
Base.convert(::Type{T}, numbers::Numbers) where {T <: Variables} = T(numbers)
Base.convert(::Type{T}, fields::NamedTuple) where {T <: Variables} = T(; fields...)

Base.Tuple(y::Variables) = ntuple(index -> getfield(y, index), Val(4))
Base.iterate(y::Variables, position...) = iterate(Tuple(y), position...)
Base.getindex(y::Variables, index) = Tuple(y)[index]
Base.length(::Variables) = 4
Base.eltype(::Type{<:Variables}) = Float64
Base.broadcastable(y::Variables) = Ref(y)
Base.:(==)(a::T, b::T) where {T <: Variables} = Tuple(a) == Tuple(b)
Base.isequal(a::T, b::T) where {T <: Variables} = isequal(Tuple(a), Tuple(b))
Base.isapprox(a::T, b::T; options...) where {T <: Variables} = all(
    isapprox(x, y; options...)
    for (x, y) in zip(a, b)
)

const Record = Union{
    Variables,
    C.Energy,
    C.Momentum,
    C.Point,
    C.Points,
    C.Ledger,
    C.Reactions,
    C.SectionBox,
    Carried,
}

function Base.show(io::IO, record::Record)
    fields = (
        "$name = $(repr(getfield(record, name); context = io))"
        for name in propertynames(record)
    )
    print(io, nameof(typeof(record)), "(", join(fields, ", "), ")")
end

named_fields(record::T) where {T} = NamedTuple{fieldnames(T)}(ntuple(
    index -> getfield(record, index),
    Val(fieldcount(T)),
))

"Exactly `N` doubles, since C reads that many."
function doubles(::Val{N}, what, numbers) where {N}
    length(numbers) == N ||
        throw(DimensionMismatch("$what must have $N numbers, not $(length(numbers))"))
    return NTuple{N, Float64}(numbers)
end

"A Julia matrix from one that C stored row by row."
from_rows(entries, columns) = permutedims(reshape(collect(entries), columns, :))

"An array that C can read, copied only if need be."
dense(::Type{T}, items::Array{T}) where {T} = items
dense(::Type{T}, items) where {T} = collect(T, items)
