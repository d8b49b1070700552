// Garbage, the lifetimes of callbacks, threads, and what happens when something goes wrong.
using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using DPend;
using static Runner;

static class Games
{
    static void Spring(double t, State state, ref Load load) =>
        (load.Q1, load.Q2) = (state.Theta2 - state.Theta1, state.Theta1 - state.Theta2);

    // On a thread of its own, whose stack Mono's collector cannot mistake for references.
    static void RunAndCollect(Action work)
    {
        var thread = new Thread(() => work());
        thread.Start();
        thread.Join();
        for (int pass = 0; pass < 3; pass++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }

    public static void AFrameCreatesNoGarbage()
    {
        using Pendulum hero = new Pendulum(), past = new Pendulum(), crowd = new Pendulum();
        int hits = 0;
        hero.AddForce(Spring);
        hero.AddFunctionEvent((_, state) => state.Omega1);
        hero.SetListener(_ => hits++);
        var (states, points, statuses) = (new State[100], new Points[100], new Status[100]);
        var (packet, torques, varied) = (new byte[hero.SnapshotSize + 4096], new double[100], new[] { Parameter.Torque1 });
        long before = 0;
        for (int frame = 0; frame < 600; frame++)
        {
            if (frame == 200) (before, hits) = (GC.GetAllocatedBytesForCurrentThread(), 0);
            past.CopyFrom(hero);
            hero.CopyFrom(past);
            hero.Restore(packet.AsSpan(0, hero.Save(packet)));
            hero.RemoveEvent(hero.StopAtAngle(1, 0));
            hero.ApplyImpulse(2, 1, 0.01, 0);
            for (Outcome outcome = hero.AdvanceBy(1.0 / 60); outcome != Outcome.Done;) outcome = hero.Resume();
            hero.SolveTip(5 + hero.Points.Tip.X, hero.Reactions.PivotY + (hero.LatestHit?.Time ?? 0), out _, out _);
            torques[frame % 100] = 1;
            var members = new Members { Starts = states, Varied = varied, Values = torques };
            crowd.AdvanceEnsemble(members, 1.0 / 60, states, statuses);
            crowd.PointsOf(states, points);
        }
        Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
        Equal(hits > 0, true);
    }

    public static void CopiesKeepTheirCallbacksAlive()
    {
        using Pendulum copy = new Pendulum(), direct = new Pendulum();
        Lyapunov estimate = null;
        RunAndCollect(() =>
        {
            using Pendulum first = new Pendulum(), second = new Pendulum();
            int id = first.AddForce(Spring);
            copy.CopyFrom(first);
            first.RemoveForce(id);
            second.AddForce(Spring);
            estimate = second.CreateLyapunov();
        });
        direct.AddForce(Spring);
        direct.AdvanceTo(5);
        copy.AdvanceTo(5);
        Equal(copy.State, direct.State);
        Equal(estimate.AdvanceTo(1), Outcome.Done);
    }

    public static void APendulumThatItsListenerCapturesIsCollected()
    {
        WeakReference forgotten = null;
        RunAndCollect(() =>
        {
            var pendulum = new Pendulum();
            pendulum.SetListener(_ => pendulum.Step());
            forgotten = new WeakReference(pendulum);
        });
        Equal(forgotten.IsAlive, false);
    }

    public static void WhatACallbackThrowsComesOut()
    {
        using var pendulum = new Pendulum();
        int id = pendulum.AddForce((double t, State state, ref Load load) => throw new TimeoutException("mine"));
        Throws<TimeoutException>(() => pendulum.AdvanceTo(1), "mine");
        Throws<TimeoutException>(() => _ = pendulum.Reactions, "mine");
        pendulum.RemoveForce(id);
        pendulum.AddFlipEvent();
        pendulum.SetListener(_ => pendulum.Step());
        Equal(Throws<PendulumException>(() => pendulum.AdvanceTo(10)).Code, Status.ErrorBusy);
        pendulum.SetListener(null);
        Equal(pendulum.AdvanceTo(100), Outcome.StoppedAtEvent);
    }

    public static void EachThreadHearsItsOwnCause()
    {
        using var pendulum = new Pendulum();
        Parallel.For(0, 400, n => Throws<PendulumException>(
            () => pendulum.PointsOf(new[] { n % 2 == 0 ? StateOf(double.NaN, 0, 0, 0) : StateOf(0, 0, 0, double.NaN) },
                new Points[1]),
            n % 2 == 0 ? "theta1" : "omega2"));
    }

    public static void AFailedMemberSpoilsNoOther()
    {
        using var pendulum = new Pendulum();
        var (states, statuses) = (new[] { pendulum.State, pendulum.State }, new Status[2]);
        Equal(Throws<PendulumException>(() => pendulum.AdvanceEnsemble(
            new Members { Starts = states, Varied = new[] { Parameter.M2 }, Values = new[] { 1.0, -1 } },
            10, states, statuses), "m2 = -1").Code, Status.ErrorMember);
        Equal((statuses[0], statuses[1]), (Status.Ok, Status.ErrorParameter));
        SameAsC("readme", states[0]);
    }

    public static void ProgressCanCancel()
    {
        using var pendulum = new Pendulum();
        State[] states = Enumerable.Repeat(pendulum.State, 1000).ToArray();
        Throws<OperationCanceledException>(() => pendulum.AdvanceEnsemble(
            new Members { Starts = states, Progress = _ => throw new OperationCanceledException() }, 1000, states));
    }

    public static void BadArgumentsAreNamed()
    {
        using var pendulum = new Pendulum();
        var two = new State[2];
        Throws<ArgumentException>(() => pendulum.AdvanceEnsemble(new Members { Starts = two }, 1, new State[1]), "ends has 1");
        Throws<ArgumentException>(() => pendulum.AdvanceEnsemble(
            new Members { Starts = two, Varied = new[] { Parameter.M1 } }, 1, two), "Values has 0");
        Throws<ArgumentException>(() => pendulum.PointsOf(two, new Points[1]), "points has 1");
        Throws<ArgumentNullException>(() => pendulum.AddForce(null));
        Throws<PendulumException>(() => pendulum.Method = "eulér", "eulér");
        Throws<PendulumException>(() => _ = pendulum.Ledger, "ledger");
        Equal(Throws<PendulumException>(() => pendulum.Save(Span<byte>.Empty)).Code, Status.ErrorCapacity);
        Equal(Throws<PendulumException>(() => pendulum.Restore(Array.Empty<byte>())).Code, Status.ErrorSnapshot);
        Equal(pendulum.AdvanceEnsemble(default, 1, default), Outcome.Done);
        pendulum.PointsOf(default, default);
    }

    public static void TheTableDescribesEachParameter()
    {
        using var pendulum = new Pendulum();
        foreach (ParameterDescription row in Pendulum.DescribeParameters())
        {
            Equal(row.Name.Replace("_", ""), row.Parameter.ToString().ToLowerInvariant());
            Equal(pendulum[row.Parameter], row.Initial);
        }
        Equal(Pendulum.DescribeParameters()[(int)Parameter.I1].Unit, "kg m^2");
    }

    public static void MaxStepBoundsAStep()
    {
        using var pendulum = new Pendulum { [Option.MaxStep] = 1.0 / 1024, InstructionSet = "scalar" };
        pendulum.Step();
        Equal((pendulum.Time, pendulum[Counter.Steps], pendulum.InstructionSet), (1.0 / 1024, 1L, "scalar"));
    }

    public static void AnIntegratorInterpolates()
    {
        using var pendulum = new Pendulum { State = default, [Parameter.Torque1] = 1, [Option.Dt] = 0.5 };
        pendulum.SetIntegrator(new Integrator(
            step =>
            {
                step.Derivative(step.Time, step.Y, step.Change);
                for (int v = 0; v < 4; v++) step.Change[v] *= step.H;
            },
            step =>
            {
                step.Degree = 1;
                step.Change.CopyTo(step.Dense);
            }));
        pendulum.AdvanceTo(0.125);
        // At rest M = [[2, 1], [1, 1]], so a unit torque gives accelerations of 1 and -1.
        Equal(pendulum.State, StateOf(0, 0, 0.125, -0.125));
    }

    public static void ConversionsMatchTheirClosedForms()
    {
        using var pendulum = new Pendulum { Canonical = new Canonical { P1 = 3, P2 = 2 } };
        State[] spinning = { StateOf(0, 0, 1, 1) }, back = new State[1];
        var (canonicals, energies, momenta) = (new Canonical[1], new Energy[1], new Momentum[1]);
        pendulum.CanonicalOf(spinning, canonicals);
        pendulum.StateOf(canonicals, back);
        pendulum.EnergyOf(spinning, energies);
        pendulum.MomentumOf(spinning, momenta);
        Equal((pendulum.State, back[0]), (spinning[0], spinning[0]));
        Equal((canonicals[0].P1, energies[0].Kinetic, momenta[0].Angular), (3.0, 2.5, 5.0));
        Equal(pendulum.CanFlip(spinning[0]), false);
        Equal((Pendulum.InertiaAboutJoint(2, 0.5, 1), Pendulum.InertiaAboutCentre(2, 0.5, 1.5)), (1.5, 1.0));
        Equal(Pendulum.StateFromConvention(Convention.RelativeElbow, new[] { 1.0, 2, 3, 4 }), StateOf(1, 3, 3, 7));
        Equal(Pendulum.StateToConvention(Convention.RelativeElbow, StateOf(1, 3, 3, 7))[3], 4);
    }
}
