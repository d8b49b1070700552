using System;
using System.Collections.Generic;

namespace DPend
{
    // Pendulums with more than four states. A row has a number for each of StateNames.
    public sealed unsafe partial class Pendulum
    {
        /// <summary>theta1, theta2, omega1, omega2; then cart_x and cart_v with a cart; then the formula's.</summary>
        public IReadOnlyList<string> StateNames
        {
            get
            {
                for (var names = new List<string>(); ;)
                {
                    byte* name;
                    Read(Native.dp_get_state_name(handle, names.Count, &name));
                    if (name == null) return names;
                    names.Add(DecodeOwn(name));
                }
            }
        }

        /// <summary>The whole state. In Hamiltonian variables, momenta stand in place of the rates.</summary>
        public void GetRow(Span<double> row, Formulation variables = Formulation.Lagrangian)
        {
            fixed (double* output = row) Read(Native.dp_get_row(handle, (int)variables, (nuint)row.Length, output));
        }

        /// <summary>Starts a new motion from a whole state.</summary>
        public void SetRow(ReadOnlySpan<double> row, Formulation variables = Formulation.Lagrangian)
        {
            fixed (double* input = &Spans.Start(row))
                Change(Native.dp_set_row(handle, (int)variables, (nuint)row.Length, input));
        }

        /// <summary>As Sample, with a row of <c>width</c> numbers for each time.</summary>
        public Outcome SampleRows(ReadOnlySpan<double> times, int width, Span<double> rows, out int filled)
        {
            Lengths.dp_sample_rows(times.Length, width, rows: rows.Length);
            nuint count = 0;
            fixed (double* input = &Spans.Start(times), output = rows)
                try { return Change(Native.dp_sample_rows(handle, (nuint)times.Length, input, (nuint)width, output, &count)); }
                finally { filled = (int)count; }
        }

        /// <summary>What can be measured on a row. <c>converted</c>, if given, receives the row in the other
        /// variables.</summary>
        public (Energy Energy, Momentum Momentum) Observe(
            ReadOnlySpan<double> row, Span<double> converted = default, Formulation variables = Formulation.Lagrangian)
        {
            if (!converted.IsEmpty) Lengths.dp_observe_rows(1, row.Length, converted: converted.Length);
            Energy energy;
            Momentum momentum;
            fixed (double* input = &Spans.Start(row), output = converted)
                Read(Native.dp_observe_rows(handle, (int)variables, 1, (nuint)row.Length, input, output, &energy, &momentum));
            return (energy, momentum);
        }

        /// <summary>The matrix [A B] of the derivatives of DerivativeOf: by the row, and then by each of
        /// <c>by</c>. It has a row of row.Length + by.Length numbers for each state.</summary>
        public void LinearisationOfRow(
            double t, ReadOnlySpan<double> row, ReadOnlySpan<Parameter> by, Span<double> matrix,
            Formulation variables = Formulation.Lagrangian)
        {
            Lengths.dp_linearisation_of_row(row.Length, by.Length, matrix: matrix.Length);
            fixed (double* input = &Spans.Start(row), output = matrix)
            fixed (Parameter* ids = &Spans.Start(by))
                Read(Native.dp_linearisation_of_row(
                    handle, (int)variables, t, (nuint)row.Length, input, (nuint)by.Length, (int*)ids, output));
        }
    }
}
