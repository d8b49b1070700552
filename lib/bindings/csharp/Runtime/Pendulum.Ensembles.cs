using System;
using System.Runtime.InteropServices;

namespace DPend
{
    /// <summary>Many pendulums. Each runs as the pendulum would from the start time, with its own
    /// start and parameters.</summary>
    public ref struct Members
    {
        public ReadOnlySpan<State> Starts { get; set; }
        /// <summary>In place of Starts, for a pendulum with over four states: a row of Width a member.</summary>
        public ReadOnlySpan<double> Rows { get; set; }
        /// <summary>The numbers in each row, here and in the results. 0 means 4.</summary>
        public int Width { get; set; }
        /// <summary>The parameters that differ between members.</summary>
        public ReadOnlySpan<Parameter> Varied { get; set; }
        /// <summary>One row of values a member.</summary>
        public ReadOnlySpan<double> Values { get; set; }
        /// <summary>The time at which every member starts, s.</summary>
        public double StartTime { get; set; }
        /// <summary>Hears how many members are finished, every few milliseconds. Throw to cancel.</summary>
        public Action<int> Progress { get; set; }

        internal int RowWidth => Width == 0 ? 4 : Width;
        internal ReadOnlySpan<double> Numbers => Rows.IsEmpty ? MemoryMarshal.Cast<State, double>(Starts) : Rows;

        internal int Count => RowWidth < 4 || Numbers.Length % RowWidth != 0 || !(Starts.IsEmpty || (Rows.IsEmpty && RowWidth == 4))
            ? throw new ArgumentException("members need either Starts, or whole Rows of a Width of at least 4")
            : Numbers.Length / RowWidth;
    }

    // If a member fails, these throw ErrorMember with its cause, after completing all the others.
    public sealed unsafe partial class Pendulum
    {
        // The arguments are passed on, and not captured, since a closure would be garbage.
        delegate int EnsembleCall<T>(SystemHandle system, dp_members* members, T arguments, int* statuses);

        /// <summary>The ends may be the starts. A member that does not get there keeps its start.</summary>
        public Outcome AdvanceEnsembleRows(
            Members members, double seconds, Span<double> ends, Span<Status> statuses = default)
        {
            Lengths.dp_ensemble_advance(members.Count, members.RowWidth, ends: ends.Length);
            fixed (double* output = ends)
                return Run(members, statuses, (seconds, ends: (IntPtr)output), static (system, list, a, codes) =>
                    Native.dp_ensemble_advance(system, list, a.seconds, (State*)a.ends, codes));
        }

        /// <summary>Stores one row of states a member. Those that it does not reach are NaN.</summary>
        public Outcome SampleEnsembleRows(
            Members members, ReadOnlySpan<double> times, Span<double> samples, Span<Status> statuses = default)
        {
            Lengths.dp_ensemble_sample(times.Length, members.Count, members.RowWidth, samples: samples.Length);
            fixed (double* input = &Spans.Start(times))
            fixed (double* output = samples)
                return Run(members, statuses, (times: Spans.Pinned(input, times.Length), samples: (IntPtr)output),
                    static (system, list, a, codes) => Native.dp_ensemble_sample(
                        system, list, a.times.Count, (double*)a.times.Start, (State*)a.samples, codes));
        }

        /// <summary>The time of each first flip: infinity for none, and NaN for a failure.</summary>
        public Outcome FirstFlips(Members members, double seconds, Span<double> times, Span<Status> statuses = default)
        {
            Lengths.dp_ensemble_first_flip(members.Count, times: times.Length);
            fixed (double* output = times)
                return Run(members, statuses, (seconds, times: (IntPtr)output), static (system, list, a, codes) =>
                    Native.dp_ensemble_first_flip(system, list, a.seconds, (double*)a.times, codes));
        }

        /// <summary>Each member's first crossings of an angle by link 1 or 2. The times and the states
        /// have one row of <c>capacity</c> a member, and NaN past its last crossing.</summary>
        public Outcome SectionEnsembleRows(
            Members members, int link, double angle, Direction direction, double seconds, int capacity,
            Span<double> times, Span<double> states, Span<Status> statuses = default)
        {
            if (capacity < 0) throw new ArgumentOutOfRangeException(nameof(capacity), "it must not be negative");
            Lengths.dp_ensemble_section(members.Count, capacity, members.RowWidth, times: times.Length, states: states.Length);
            fixed (double* when = times)
            fixed (double* where = states)
                return Run(members, statuses,
                    (link, angle, direction, seconds, capacity, times: (IntPtr)when, states: (IntPtr)where),
                    static (system, list, a, codes) => Native.dp_ensemble_section(
                        system, list, a.link, a.angle, (int)a.direction, a.seconds, (nuint)a.capacity,
                        (double*)a.times, (State*)a.states, codes));
        }

        /// <summary>Each member at the end of <c>count</c> periods, after <c>skip</c> in which it settles.
        /// There is one period (s), and one row of states, a member.</summary>
        public Outcome StrobeEnsembleRows(
            Members members, ReadOnlySpan<double> periods, int skip, int count, Span<double> states,
            Span<Status> statuses = default)
        {
            if (skip < 0 || count < 0)
                throw new ArgumentOutOfRangeException(skip < 0 ? nameof(skip) : nameof(count), "it must not be negative");
            Lengths.dp_ensemble_strobe(members.Count, count, members.RowWidth, periods: periods.Length, states: states.Length);
            fixed (double* input = &Spans.Start(periods))
            fixed (double* output = states)
                return Run(members, statuses, (periods: (IntPtr)input, skip, count, states: (IntPtr)output),
                    static (system, list, a, codes) => Native.dp_ensemble_strobe(
                        system, list, (double*)a.periods, (nuint)a.skip, (nuint)a.count, (State*)a.states, codes));
        }

        /// <summary>Moves each start onto any stop that it is past by at most <c>rounding</c> times its
        /// angles. Use 1.2e-7 for states that were stored as floats. The states may be the starts.</summary>
        public void ConfineRows(Members members, Span<double> states, double rounding = double.PositiveInfinity)
        {
            Lengths.dp_ensemble_confine(members.Count, members.RowWidth, states: states.Length);
            fixed (double* output = states)
                Run(members, default, (rounding, states: (IntPtr)output), static (system, list, a, _) =>
                    Native.dp_ensemble_confine(system, list, a.rounding, (State*)a.states));
        }

        /// <summary>Each member's largest finite-time Lyapunov exponent and MEGNO; NaN if it failed.</summary>
        public Outcome ChaosIndicators(
            Members members, double seconds, Span<Indicators> indicators, Span<Status> statuses = default)
        {
            Lengths.dp_ensemble_indicators(members.Count, indicators: indicators.Length);
            fixed (Indicators* output = indicators)
                return Run(members, statuses, (seconds, output: (IntPtr)output), static (system, list, a, codes) =>
                    Native.dp_ensemble_indicators(system, list, a.seconds, (Indicators*)a.output, codes));
        }

        Outcome Run<T>(Members members, Span<Status> statuses, T arguments, EnsembleCall<T> call) =>
            Run(members.Count, members, statuses, arguments, call);

        Outcome Run<T>(int count, Members members, Span<Status> statuses, T arguments, EnsembleCall<T> call)
        {
            Failures.RequireLength(nameof(members.Values), members.Values.Length, (long)count * members.Varied.Length);
            if (!statuses.IsEmpty) Failures.RequireLength(nameof(statuses), statuses.Length, count);
            GCHandle progress = members.Progress == null ? default : GCHandle.Alloc(members.Progress);
            fixed (double* starts = &Spans.Start(members.Numbers))
            fixed (Parameter* varied = &Spans.Start(members.Varied))
            fixed (double* values = &Spans.Start(members.Values))
            fixed (Status* codes = statuses)
            {
                var list = new dp_members
                {
                    size = (nuint)sizeof(dp_members),
                    count = (nuint)count,
                    starts = (State*)starts,
                    varied_count = (nuint)members.Varied.Length,
                    varied = (int*)varied,
                    values = values,
                    progress = progress.IsAllocated ? Trampolines.Progress : IntPtr.Zero,
                    user = (void*)GCHandle.ToIntPtr(progress),
                    start_time = members.StartTime,
                    width = members.RowWidth,
                };
                try { return Read(call(handle, &list, arguments, (int*)codes)); }
                finally { if (progress.IsAllocated) progress.Free(); }
            }
        }
    }
}
