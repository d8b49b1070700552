using System;

namespace DPend
{
    /// <summary>A method's work on one attempt.</summary>
    public delegate void AttemptFunction(Attempt attempt);

    /// <summary>A method of your own, as in dpend/integrator.h.</summary>
    public sealed class Integrator
    {
        /// <summary>The second function, if any, fills in an accepted step's dense output.</summary>
        public Integrator(AttemptFunction attempt, AttemptFunction interpolate = null)
        {
            Attempt = attempt ?? throw new ArgumentNullException(nameof(attempt));
            Interpolate = interpolate;
        }

        public StepControl Control { get; set; }
        public StepVariable Variables { get; set; }
        /// <summary>With an error estimate: the error shrinks as this power of the step.</summary>
        public int ErrorOrder { get; set; }
        /// <summary>The tightest tolerance that the method can reach, or 0.</summary>
        public double MinTolerance { get; set; }

        /// <summary>Whether it works on a Y of any length, as with a cart.</summary>
        public bool TakesRows { get; set; }

        internal AttemptFunction Attempt { get; }
        internal AttemptFunction Interpolate { get; }
    }

    /// <summary>One attempt at a step: a view of a dp_attempt.</summary>
    public readonly unsafe ref struct Attempt
    {
        readonly dp_attempt* native;

        internal Attempt(dp_attempt* native) => this.native = native;

        int Width => (int)native->width;

        public double Time => native->t;
        /// <summary>The step's length, s. A method that chooses its own replaces it.</summary>
        public ref double H => ref native->h;
        public double Tolerance => native->tolerance;
        public bool Restarted => native->restarted != 0;
        /// <summary>The start: two angles, two rates or momenta, and any further states.</summary>
        public ReadOnlySpan<double> Y => new ReadOnlySpan<double>(native->row, Width);
        /// <summary>For the method to fill in: the end minus the start.</summary>
        public Span<double> Change => new Span<double>(native->row_change, Width);
        public Span<double> Error => new Span<double>(native->row_error, Width);
        /// <summary>A row of coefficients for each power of the dense output, from the first.</summary>
        public Span<double> Dense => new Span<double>(native->row_dense, Width * Native.DP_MAX_DEGREE);
        public ref double Unit => ref native->unit;
        public ref int Degree => ref native->degree;
        /// <summary>The method's memory between attempts. Copies and snapshots include it.</summary>
        public Span<double> Workspace => new Span<double>(native->row_workspace, Native.DP_WORKSPACE_SIZE / 4 * Width);

        /// <summary>The derivative of y at time t, in the method's variables.</summary>
        public void Derivative(double t, ReadOnlySpan<double> y, Span<double> derivative)
        {
            Failures.RequireLength(nameof(y), y.Length, Width);
            Failures.RequireLength(nameof(derivative), derivative.Length, Width);
            int status;
            fixed (double* input = &Spans.Start(y), output = derivative)
                status = Native.dp_attempt_derivative(native, t, input, output);
            Failures.Check(status, allowed: (Status)status);
            if (status < 0)
                throw new PendulumException(status, Text.Decode(Native.dp_status_text(status))) { IsFromDerivative = true };
        }
    }
}
