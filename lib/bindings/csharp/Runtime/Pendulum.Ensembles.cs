using System;
using System.Runtime.InteropServices;

namespace DPend
{
    /// <summary>Many pendulums. Each runs as the pendulum would from the start time, with its own
    /// start and parameters.</summary>
    public ref struct Members
    {
        public ReadOnlySpan<State> Starts { get; set; }
        /// <summary>The parameters that differ between members.</summary>
        public ReadOnlySpan<Parameter> Varied { get; set; }
        /// <summary>One row of values a member.</summary>
        public ReadOnlySpan<double> Values { get; set; }
        /// <summary>The time at which every member starts, s.</summary>
        public double StartTime { get; set; }
        /// <summary>Hears how many members are finished, every few milliseconds. Throw to cancel.</summary>
        public Action<int> Progress { get; set; }
    }

    // If a member fails, these throw ErrorMember with its cause, after completing all the others.
    public sealed unsafe partial class Pendulum
    {
        // The arguments are passed on, and not captured, since a closure would be garbage.
        delegate int EnsembleCall<T>(SystemHandle system, dp_members* members, T arguments, int* statuses);

        /// <summary>The ends may be the starts. A member that does not get there keeps its start.</summary>
        public Outcome AdvanceEnsemble(
            Members members, double seconds, Span<State> ends, Span<Status> statuses = default)
        {
            Failures.RequireLength(nameof(ends), ends.Length, members.Starts.Length);
            fixed (State* output = ends)
                return Run(members, statuses, (seconds, ends: (IntPtr)output), static (system, list, a, codes) =>
                    Native.dp_ensemble_advance(system, list, a.seconds, (State*)a.ends, codes));
        }

        /// <summary>Stores one row of states a member. Those that it does not reach are NaN.</summary>
        public Outcome SampleEnsemble(
            Members members, ReadOnlySpan<double> times, Span<State> samples, Span<Status> statuses = default)
        {
            Failures.RequireLength(nameof(samples), samples.Length, (long)members.Starts.Length * times.Length);
            fixed (double* input = &Spans.Start(times))
            fixed (State* output = samples)
                return Run(members, statuses, (times: Spans.Pinned(input, times.Length), samples: (IntPtr)output),
                    static (system, list, a, codes) => Native.dp_ensemble_sample(
                        system, list, a.times.Count, (double*)a.times.Start, (State*)a.samples, codes));
        }

        /// <summary>The time of each first flip: infinity for none, and NaN for a failure.</summary>
        public Outcome FirstFlips(Members members, double seconds, Span<double> times, Span<Status> statuses = default)
        {
            Failures.RequireLength(nameof(times), times.Length, members.Starts.Length);
            fixed (double* output = times)
                return Run(members, statuses, (seconds, times: (IntPtr)output), static (system, list, a, codes) =>
                    Native.dp_ensemble_first_flip(system, list, a.seconds, (double*)a.times, codes));
        }

        /// <summary>Each member's first crossings of an angle by link 1 or 2. The times and the states
        /// have one row of <c>capacity</c> a member, and NaN past its last crossing.</summary>
        public Outcome SectionEnsemble(
            Members members, int link, double angle, Direction direction, double seconds, int capacity,
            Span<double> times, Span<State> states, Span<Status> statuses = default)
        {
            if (capacity < 0) throw new ArgumentOutOfRangeException(nameof(capacity), "it must not be negative");
            Failures.RequireLength(nameof(times), times.Length, (long)members.Starts.Length * capacity);
            Failures.RequireLength(nameof(states), states.Length, times.Length);
            fixed (double* when = times)
            fixed (State* where = states)
                return Run(members, statuses,
                    (link, angle, direction, seconds, capacity, times: (IntPtr)when, states: (IntPtr)where),
                    static (system, list, a, codes) => Native.dp_ensemble_section(
                        system, list, a.link, a.angle, (int)a.direction, a.seconds, (nuint)a.capacity,
                        (double*)a.times, (State*)a.states, codes));
        }

        /// <summary>Each member's largest finite-time Lyapunov exponent and MEGNO; NaN if it failed.</summary>
        public Outcome ChaosIndicators(
            Members members, double seconds, Span<Indicators> indicators, Span<Status> statuses = default)
        {
            Failures.RequireLength(nameof(indicators), indicators.Length, members.Starts.Length);
            fixed (Indicators* output = indicators)
                return Run(members, statuses, (seconds, output: (IntPtr)output), static (system, list, a, codes) =>
                    Native.dp_ensemble_indicators(system, list, a.seconds, (Indicators*)a.output, codes));
        }

        Outcome Run<T>(Members members, Span<Status> statuses, T arguments, EnsembleCall<T> call) =>
            Run(members.Starts.Length, members, statuses, arguments, call);

        Outcome Run<T>(int count, Members members, Span<Status> statuses, T arguments, EnsembleCall<T> call)
        {
            Failures.RequireLength(nameof(members.Values), members.Values.Length, (long)count * members.Varied.Length);
            if (!statuses.IsEmpty) Failures.RequireLength(nameof(statuses), statuses.Length, count);
            GCHandle progress = members.Progress == null ? default : GCHandle.Alloc(members.Progress);
            fixed (State* starts = &Spans.Start(members.Starts))
            fixed (Parameter* varied = &Spans.Start(members.Varied))
            fixed (double* values = &Spans.Start(members.Values))
            fixed (Status* codes = statuses)
            {
                var list = new dp_members
                {
                    size = (nuint)sizeof(dp_members),
                    count = (nuint)count,
                    starts = starts,
                    varied_count = (nuint)members.Varied.Length,
                    varied = (int*)varied,
                    values = values,
                    progress = progress.IsAllocated ? Trampolines.Progress : IntPtr.Zero,
                    user = (void*)GCHandle.ToIntPtr(progress),
                    start_time = members.StartTime,
                };
                try { return Read(call(handle, &list, arguments, (int*)codes)); }
                finally { if (progress.IsAllocated) progress.Free(); }
            }
        }
    }
}
