using System;
using System.Linq;

namespace DPend
{
    /// <summary>Small motions about an equilibrium.</summary>
    public sealed class Modes
    {
        internal unsafe Modes(dp_modes modes)
        {
            OmegaSquared = new Span<double>(modes.omega_squared, 2).ToArray();
            Shapes = new[,] { { modes.shapes[0], modes.shapes[1] }, { modes.shapes[2], modes.shapes[3] } };
            Stable = modes.stable != 0;
        }

        /// <summary>Ascending, 1/s^2. A negative one is minus the square of a growth rate.</summary>
        public double[] OmegaSquared { get; }
        /// <summary>Each mode's (theta1, theta2), with length 1.</summary>
        public double[,] Shapes { get; }
        public bool Stable { get; }
    }

    // The model as equations. Matrices are stored row by row, and a time t goes to force callbacks.
    public sealed unsafe partial class Pendulum
    {
        /// <summary>The time derivative of y: two angles, then two rates or momenta.</summary>
        public void DerivativeOf(Formulation formulation, double t, ReadOnlySpan<double> y, Span<double> derivative)
        {
            Lengths.dp_derivative_of_row(y.Length, derivative: derivative.Length);
            fixed (double* input = &Spans.Start(y), output = derivative)
                Read(Native.dp_derivative_of_row(handle, (int)formulation, t, (nuint)y.Length, input, output));
        }

        public void JacobianOf(Formulation formulation, double t, ReadOnlySpan<double> y, Span<double> jacobian)
        {
            Failures.RequireLength(nameof(y), y.Length, 4);
            Failures.RequireLength(nameof(jacobian), jacobian.Length, 16);
            fixed (double* input = &Spans.Start(y), output = jacobian)
                Read(Native.dp_jacobian_of(handle, (int)formulation, t, input, output));
        }

        /// <summary>d(end) / d(start) from the current state. After BudgetSpent it has stored nothing.</summary>
        public Outcome TransitionMatrix(
            Formulation formulation, double seconds, Span<double> matrix, Span<double> end = default)
        {
            Failures.RequireLength(nameof(matrix), matrix.Length, 16);
            if (!end.IsEmpty) Failures.RequireLength(nameof(end), end.Length, 4);
            fixed (double* output = matrix, last = end)
                return Read(Native.dp_transition_matrix(handle, (int)formulation, seconds, output, last));
        }

        /// <summary>Starts from a copy of the model, state, forces, tolerance and budget.</summary>
        public Lyapunov CreateLyapunov() => new Lyapunov(handle, callbacks.Append(monitor).ToArray());

        /// <summary>False if the state lacks the energy ever to bring a link upright.</summary>
        public bool CanFlip(State state)
        {
            int possible;
            Read(Native.dp_can_flip(handle, &state, &possible));
            return possible != 0;
        }

        /// <summary>The state with this energy at a point of the section theta1 = 0, omega1 > 0.</summary>
        public State SectionStart(double energy, double theta2, double p2)
        {
            State state;
            Read(Native.dp_section_start(handle, energy, theta2, p2, &state));
            return state;
        }

        public SectionBox SectionBounds(double energy)
        {
            SectionBox box;
            Read(Native.dp_section_bounds(handle, energy, &box));
            return box;
        }

        /// <summary>Starts that fill that section, each in the largest gap that those before it leave.</summary>
        public Outcome SectionStarts(double energy, double seconds, Span<State> starts)
        {
            fixed (State* output = starts)
                return Read(Native.dp_section_starts(handle, energy, seconds, (nuint)starts.Length, output));
        }

        /// <summary>Random states with this energy, spread evenly in the surface's natural measure.</summary>
        public void SurfaceStarts(double energy, ulong seed, Span<State> starts)
        {
            fixed (State* output = starts)
                Read(Native.dp_surface_starts(handle, energy, seed, (nuint)starts.Length, output));
        }

        /// <summary>The time in which one error (rad) really grows to the other: infinity if that is
        /// longer than <c>seconds</c>, and NaN if the budget ran out.</summary>
        public double MeasureHorizon(double startError, double allowedError, double seconds)
        {
            double horizon;
            Outcome outcome = Read(Native.dp_measure_horizon(handle, startError, allowedError, seconds, &horizon));
            return outcome == Outcome.Done ? horizon : double.NaN;
        }

        /// <summary>The true state at each time, within one unit in its last place, however chaotic
        /// the motion. It refuses formulas, force callbacks, dry friction and stops.</summary>
        public Outcome Exact(ReadOnlySpan<double> times, Span<State> states)
        {
            Lengths.dp_exact(times.Length, states: states.Length);
            fixed (double* input = &Spans.Start(times))
            fixed (State* output = states)
                return Read(Native.dp_exact(handle, (nuint)times.Length, input, output));
        }

        public void MassMatrixOf(State state, Span<double> matrix)
        {
            Failures.RequireLength(nameof(matrix), matrix.Length, 4);
            fixed (double* output = matrix) Read(Native.dp_mass_matrix_of(handle, &state, output));
        }

        /// <summary>Centripetal terms, gravity and every force but the motors, N m.</summary>
        public (double, double) BiasOf(double t, State state)
        {
            double* bias = stackalloc double[2];
            Read(Native.dp_bias_of(handle, t, &state, bias));
            return (bias[0], bias[1]);
        }

        /// <summary>The motor torques that give these absolute angular accelerations.</summary>
        public (double Torque1, double Torque2) InverseDynamicsOf(double t, State state, double alpha1, double alpha2)
        {
            double* accelerations = stackalloc[] { alpha1, alpha2 };
            double* torques = stackalloc double[2];
            Read(Native.dp_inverse_dynamics_of(handle, t, &state, accelerations, torques));
            return (torques[0], torques[1]);
        }

        /// <summary>d(state)/dt = a state + b torques, where a is 4 x 4 and b is 4 x 2.</summary>
        public void LinearisationOf(
            double t, State state, double torque1, double torque2, Span<double> a, Span<double> b)
        {
            Failures.RequireLength(nameof(a), a.Length, 16);
            Failures.RequireLength(nameof(b), b.Length, 8);
            double* torques = stackalloc[] { torque1, torque2 };
            fixed (double* first = a, second = b)
                Read(Native.dp_linearisation_of(handle, t, &state, torques, first, second));
        }

        public Modes NormalModes(Equilibrium equilibrium)
        {
            dp_modes modes;
            Read(Native.dp_normal_modes(handle, (int)equilibrium, &modes));
            return new Modes(modes);
        }
    }
}
