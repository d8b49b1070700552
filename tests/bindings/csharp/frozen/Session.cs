// The test of version 1.0, which uses all its names. The argument is the file that session.c wrote.
using System;
using System.IO;
using System.Linq;
using DPend;

static class CSharpTest
{
    static int passed, failed;

    static void Check(string name, bool holds)
    {
        if (holds) passed++; else failed++;
        Console.WriteLine((holds ? "ok     " : "FAILED ") + name);
    }

    static bool Refuses(Action call, int status, string cause)
    {
        try { call(); }
        catch (PendulumException error) { return error.Status == status && error.Message.Contains(cause); }
        return false;
    }

    static void PlayFrame(Pendulum pendulum, int frame)
    {
        if (frame % 500 == 0)
        {
            pendulum.ApplyImpulse(2, 0.5, 1.5, -0.25);
            pendulum[Parameter.PivotAx] = frame / 8192.0;
        }
        Outcome outcome = pendulum.AdvanceBy(1.0 / 60);
        while (outcome != Outcome.Done) outcome = pendulum.Resume();
    }

    static Pendulum NewScene() => new Pendulum
    {
        [Parameter.L1] = 1.25, [Parameter.L2] = 0.75, [Parameter.M1] = 2, [Parameter.M2] = 1.5,
        [Parameter.C1] = 0.875, [Parameter.C2] = 0.5, [Parameter.I1] = 0.125, [Parameter.I2] = 0.0625,
        [Parameter.Gravity] = 9.5, [Parameter.Drag1] = 0.03, [Parameter.Drag2] = 0.02,
        [Parameter.WindForce] = 0.5, [Parameter.WindAngle] = 0.25, [Parameter.Charge1] = -0.75,
        [Parameter.Charge2] = 1.5, [Parameter.Bz] = 0.375, [Parameter.Friction1] = 0.01,
        [Parameter.Friction2] = 0.04, [Parameter.Torque1] = 0.2, [Parameter.Torque2] = -0.1,
        [Parameter.PivotAx] = 0.625, [Parameter.PivotAy] = -0.3, Shape = Shape.Rods, [Option.Budget] = 2,
    };

    static double[] Fields(State s) => new[] { s.Theta1, s.Theta2, s.Omega1, s.Omega2 };

    static double[] Fields(Point p) => new[] { p.X, p.Y, p.Vx, p.Vy };

    static byte[] Report(Pendulum pendulum, State first, State second)
    {
        Points p = pendulum.Points;
        Energy e = pendulum.Energy;
        Reactions r = pendulum.Reactions;
        Hit hit = pendulum.LatestHit.Value;
        double[][] doubles =
        {
            Fields(first), Fields(second), Fields(pendulum.State),
            Fields(p.Elbow), Fields(p.Tip), Fields(p.Centre1), Fields(p.Centre2),
            new[] { e.Kinetic, e.Potential, e.Total, e.Lagrangian, e.AboveRest },
            new[] { r.PivotX, r.PivotY, r.ElbowX, r.ElbowY, hit.Time }, Fields(hit.State),
        };
        int[] integers = { hit.Event, hit.Link, (int)hit.Direction, 0 };
        return doubles.SelectMany(group => group).SelectMany(x => BitConverter.GetBytes(x))
            .Concat(integers.SelectMany(n => BitConverter.GetBytes(n))).Concat(pendulum.Save()).ToArray();
    }

    static void CheckSession(byte[] reference)
    {
        using (Pendulum pendulum = NewScene(), restored = new Pendulum())
        {
            pendulum.SolveTip(0.5, 1.25, out State first, out State second);
            pendulum.State = second;
            pendulum.Time = -3;
            pendulum.StopAtAngle(2, 0.125, Direction.Falling);
            for (int frame = 0; frame < 12000; frame++)
            {
                PlayFrame(pendulum, frame);
                if (frame == 100) restored.Restore(pendulum.Save());
                if (frame > 100) PlayFrame(restored, frame);
            }
            Check("200 s give the bits of C", Report(pendulum, first, second).SequenceEqual(reference));
            Check("so does a restored run", Report(restored, first, second).SequenceEqual(reference));
        }
    }

    static void CheckGarbage(Pendulum pendulum)
    {
        long before = 0;
        for (int frame = 0; frame < 1000; frame++)
        {
            if (frame == 1) before = GC.GetAllocatedBytesForCurrentThread();
            PlayFrame(pendulum, frame);
            pendulum.SolveTip(pendulum.Points.Tip.X, pendulum.Reactions.PivotY, out _, out _);
            pendulum.CopyFrom(pendulum);
        }
        Check("frames create no garbage", GC.GetAllocatedBytesForCurrentThread() == before);
    }

    static int Main(string[] arguments)
    {
        CheckSession(File.ReadAllBytes(arguments[0]));
        var pendulum = new Pendulum();
        CheckGarbage(pendulum);
        Check("the version reads", Pendulum.Version.StartsWith("1."));
        pendulum.Method = "gauss4";
        Check("settings read back", pendulum.Method == "gauss4" && pendulum[Option.Dt] == 0.001 &&
            pendulum[Parameter.Gravity] == 9.80665 && pendulum.Shape == Shape.PointMasses);
        pendulum.RemoveEvent(pendulum.StopAtAngle(1, 0));
        Check("a removed event never fires",
            pendulum.AdvanceTo(20) == Outcome.Done && pendulum.Time == 20 && pendulum.LatestHit == null);
        Check("out of reach is false", !pendulum.SolveTip(3, 0, out _, out _) && pendulum.SolveTip(1, 0, out _, out _));
        Check("a bad mass is named", Refuses(() => pendulum[Parameter.M2] = -1, -3, "m2 = -1"));
        Check("a bad target is refused", Refuses(() => pendulum.SolveTip(double.NaN, 0, out _, out _), -2, ""));
        Check("a cut snapshot is refused",
            Refuses(() => pendulum.Restore(pendulum.Save().Take(99).ToArray()), -14, "truncated"));
        pendulum.Dispose();
        pendulum.Dispose();
        bool threw = false;
        try { pendulum.AdvanceBy(1); } catch (ObjectDisposedException) { threw = true; }
        Check("use after Dispose throws", threw);
        Console.WriteLine($"{passed} passed, {failed} failed");
        return failed;
    }
}
