using System;

namespace DPend
{
    /// <summary>Inputs that are held between knots.</summary>
    public ref struct Schedule
    {
        /// <summary>In order, s. The first replaces the members' start time.</summary>
        public ReadOnlySpan<double> Knots { get; set; }
        /// <summary>The parameters that are inputs. None may be varied too.</summary>
        public ReadOnlySpan<Parameter> Inputs { get; set; }
        /// <summary>For each member, one row of values an interval.</summary>
        public ReadOnlySpan<double> Values { get; set; }
    }

    // Ensembles for control and learning. Matrices are stored row by row.
    public sealed unsafe partial class Pendulum
    {
        /// <summary>Stores each member's state at every knot. Those that it does not reach are NaN.</summary>
        public Outcome RolloutRows(Members members, Schedule schedule, Span<double> states, Span<Status> statuses = default) =>
            Follow(members, schedule, default, states, default, statuses, static (system, list, a, codes) =>
                Native.dp_ensemble_rollout(system, list, &a.Schedule, a.States, codes));

        /// <summary>As Rollout, and the matrix [A B] of every interval: the derivatives of its end by its
        /// start and by the parameters <c>by</c>. Each is width x (width + by.Length).</summary>
        public Outcome LineariseRows(
            Members members, Schedule schedule, ReadOnlySpan<Parameter> by, Span<double> states, Span<double> matrices,
            Span<Status> statuses = default)
        {
            Lengths.dp_ensemble_linearise(by.Length, members.Count, KnotCount(schedule), members.RowWidth, matrices: matrices.Length);
            return Follow(members, schedule, by, states, matrices, statuses, static (system, list, a, codes) =>
                Native.dp_ensemble_linearise(system, list, &a.Schedule, a.ByCount, a.By, a.States, a.Matrices, codes));
        }

        /// <summary>As SampleEnsemble, and each sample's exact derivatives, as a width x by.Length matrix.</summary>
        public Outcome SensitivitiesRows(
            Members members, ReadOnlySpan<double> times, ReadOnlySpan<By> by, Span<double> samples,
            Span<double> derivatives, Span<Status> statuses = default)
        {
            Lengths.dp_ensemble_sensitivities(
                times.Length, by.Length, members.Count, members.RowWidth, samples: samples.Length, derivatives: derivatives.Length);
            fixed (double* input = &Spans.Start(times), slopes = derivatives)
            fixed (By* ids = &Spans.Start(by))
            fixed (double* output = samples)
                return Run(members, statuses,
                    (times: Spans.Pinned(input, times.Length), by: Spans.Pinned(ids, by.Length),
                        samples: (IntPtr)output, derivatives: (IntPtr)slopes),
                    static (system, list, a, codes) => Native.dp_ensemble_sensitivities(
                        system, list, a.times.Count, (double*)a.times.Start, a.by.Count, (int*)a.by.Start,
                        (State*)a.samples, (double*)a.derivatives, codes));
        }

        /// <summary>The chain rule over Linearise's matrices. From a cost's derivatives by each state, it
        /// gives the total ones by each start, and by the parameters in each interval.</summary>
        public static void Backpropagate(
            int knots, int width, ReadOnlySpan<double> matrices, ReadOnlySpan<double> byStates, Span<double> byStarts,
            Span<double> byParameters = default)
        {
            if (knots < 1) throw new ArgumentOutOfRangeException(nameof(knots), "there must be at least one");
            if (width < 4) throw new ArgumentOutOfRangeException(nameof(width), "it must be at least 4");
            long count = byStarts.Length / width, intervals = count * (knots - 1L);
            long byCount = intervals == 0 ? 0 : Math.Max(0, matrices.Length / intervals / width - width);
            Lengths.dp_backpropagate_rows(
                count, knots, width, byCount, matrices.Length, byStates.Length, byStarts.Length, byParameters.Length);
            fixed (double* input = &Spans.Start(matrices), parameters = byParameters)
            fixed (double* costs = &Spans.Start(byStates), starts = byStarts)
                Failures.Check(Native.dp_backpropagate_rows(
                    (nuint)count, (nuint)knots, (nuint)width, (nuint)byCount, input, costs, starts, parameters));
        }

        struct RolloutArguments
        {
            public dp_schedule Schedule;
            public nuint ByCount;
            public int* By;
            public State* States;
            public double* Matrices;
        }

        static long KnotCount(Schedule schedule) => schedule.Knots.IsEmpty
            ? throw new ArgumentException("Knots is empty, but needs the start time at least", nameof(schedule))
            : schedule.Knots.Length;

        Outcome Follow(
            Members members, Schedule schedule, ReadOnlySpan<Parameter> by, Span<double> states, Span<double> matrices,
            Span<Status> statuses, EnsembleCall<RolloutArguments> call)
        {
            Failures.RequireLength(
                "schedule.Values", schedule.Values.Length,
                checked(members.Count * (KnotCount(schedule) - 1) * schedule.Inputs.Length));
            Lengths.dp_ensemble_rollout(members.Count, schedule.Knots.Length, members.RowWidth, states: states.Length);
            fixed (double* knots = &Spans.Start(schedule.Knots), values = &Spans.Start(schedule.Values), slopes = matrices)
            fixed (Parameter* inputs = &Spans.Start(schedule.Inputs), ids = &Spans.Start(by))
            fixed (double* output = states)
            {
                var table = new dp_schedule
                {
                    size = (nuint)sizeof(dp_schedule),
                    knot_count = (nuint)schedule.Knots.Length,
                    knots = knots,
                    input_count = (nuint)schedule.Inputs.Length,
                    inputs = (int*)inputs,
                    values = values,
                };
                var arguments = new RolloutArguments
                {
                    Schedule = table,
                    ByCount = (nuint)by.Length,
                    By = (int*)ids,
                    States = (State*)output,
                    Matrices = slopes,
                };
                return Run(members, statuses, arguments, call);
            }
        }
    }
}
