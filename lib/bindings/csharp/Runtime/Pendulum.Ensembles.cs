using System;
using System.Runtime.InteropServices;

namespace DPend
{
    /// <summary>Many pendulums. Each runs as the pendulum would from time 0, with its own start and
    /// parameters.</summary>
    public ref struct Members
    {
        public ReadOnlySpan<State> Starts { get; set; }
        /// <summary>The parameters that differ between members.</summary>
        public ReadOnlySpan<Parameter> Varied { get; set; }
        /// <summary>One row of values a member.</summary>
        public ReadOnlySpan<double> Values { get; set; }
        /// <summary>Hears how many members are finished, every few milliseconds. Throw to cancel.</summary>
        public Action<int> Progress { get; set; }
    }

    // If a member fails, these throw ErrorMember with its cause, after completing all the others.
    public sealed unsafe partial class Pendulum
    {
        delegate int EnsembleCall(
            SystemHandle system, dp_members* members, double duration, ReadOnlySpan<double> times,
            void* output, int* statuses);

        /// <summary>The ends may be the starts. A member that does not get there keeps its start.</summary>
        public Outcome AdvanceEnsemble(
            Members members, double seconds, Span<State> ends, Span<Status> statuses = default)
        {
            Failures.RequireLength(nameof(ends), ends.Length, members.Starts.Length);
            return Run(members, seconds, default, ends, statuses, static (system, list, duration, _, output, codes) =>
                Native.dp_ensemble_advance(system, list, duration, (State*)output, codes));
        }

        /// <summary>Stores one row of states a member. Those that it does not reach are NaN.</summary>
        public Outcome SampleEnsemble(
            Members members, ReadOnlySpan<double> times, Span<State> samples, Span<Status> statuses = default)
        {
            Failures.RequireLength(nameof(samples), samples.Length, (long)members.Starts.Length * times.Length);
            return Run(members, 0, times, samples, statuses, static (system, list, _, wanted, output, codes) =>
            {
                fixed (double* input = &Spans.Start(wanted))
                    return Native.dp_ensemble_sample(system, list, (nuint)wanted.Length, input, (State*)output, codes);
            });
        }

        /// <summary>The time of each first flip: infinity for none, and NaN for a failure.</summary>
        public Outcome FirstFlips(Members members, double seconds, Span<double> times, Span<Status> statuses = default)
        {
            Failures.RequireLength(nameof(times), times.Length, members.Starts.Length);
            return Run(members, seconds, default, times, statuses, static (system, list, duration, _, output, codes) =>
                Native.dp_ensemble_first_flip(system, list, duration, (double*)output, codes));
        }

        Outcome Run<T>(
            Members members, double duration, ReadOnlySpan<double> times, Span<T> results, Span<Status> statuses,
            EnsembleCall call) where T : unmanaged
        {
            int count = members.Starts.Length;
            Failures.RequireLength(nameof(members.Values), members.Values.Length, (long)count * members.Varied.Length);
            if (!statuses.IsEmpty) Failures.RequireLength(nameof(statuses), statuses.Length, count);
            GCHandle progress = members.Progress == null ? default : GCHandle.Alloc(members.Progress);
            fixed (State* starts = &Spans.Start(members.Starts))
            fixed (Parameter* varied = &Spans.Start(members.Varied))
            fixed (double* values = &Spans.Start(members.Values))
            fixed (T* output = results)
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
                };
                try { return Read(call(handle, &list, duration, times, output, (int*)codes)); }
                finally { if (progress.IsAllocated) progress.Free(); }
            }
        }
    }
}
