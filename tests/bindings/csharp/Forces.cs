// Formulas, joints, carrying and crowds, against closed forms and other routes to the same motion.
using System;
using System.Linq;
using DPend;
using static Runner;

static class Forces
{
    const double Gravity = 9.80665, Frame = 1.0 / 60;

    static Pendulum Flail() => new Pendulum
    {
        State = default,
        Formula = "gust = 1; tip_fx = gust*sin(3*t)",
        [Parameter.Spring2] = 3,
        [Parameter.Dry1] = 0.25,
        [Parameter.Min2] = -0.5,
        [Parameter.Max2] = 0.5,
        [Parameter.Restitution] = 0.5,
    };

    public static void AFormulaIsTheSameForceAsACallback()
    {
        const string text = "a = 4; w = 2; torque1 = a*sin(w*t) # à gauche";
        using Pendulum driven = new Pendulum { Formula = text, ["a"] = 6 }, called = new Pendulum();
        called.AddForce((double t, State state, ref Load load) => load.Q1 = 6 * Math.Sin(2 * t));
        driven.AdvanceTo(1);
        called.AdvanceTo(1);
        Close(driven.State, called.State, 1e-11);
        Equal((driven.Formula, driven.Method, string.Join(" ", driven.FormulaParameters)), (text, "taylor", "a w"));
        Equal((driven["w"], driven.FindParameter("m2")), (2.0, Parameter.M2));
        Equal(Throws<PendulumException>(() => driven.Formula = "torque1 = thetha1", "line 1, column 11").Code, Status.ErrorFormula);
        Throws<PendulumException>(() => driven["gain"] = 1, "gain");
        Equal(driven.Formula, text);
    }

    public static void AnImpactHasItsImpulse()
    {
        // Without weight, and with the pivot locked, link 2 turns steadily with an inertia of 1.
        using var arm = new Pendulum { State = StateOf(0, 0, 0, 2), [Parameter.Gravity] = 0 };
        (arm[Parameter.Min1], arm[Parameter.Max1], arm[Parameter.Max2], arm[Parameter.Restitution]) = (0, 0, 1, 0.5);
        Equal(arm.LatestContact.HasValue, false);
        arm.AddContactEvent();
        Contact contact;
        do
        {
            Equal(arm.AdvanceTo(1), Outcome.StoppedAtEvent);
            contact = arm.LatestContact.Value;
        } while (contact.Joint == 1);
        Equal(contact.Kind, ContactKind.Impact);
        Close(arm.Time, 0.5, 1e-14);
        Close(contact.Impulse, -3, 1e-13);
    }

    public static void FrictionHoldsTheWeight()
    {
        using var arm = new Pendulum { State = StateOf(Math.PI / 2, Math.PI / 2, 0, 0), ["dry1"] = 50, ["dry2"] = 50 };
        Close(arm.ContactTorques.Joint1, 3 * Gravity, 1e-13);
        Close(arm.ContactTorques.Joint2, Gravity, 1e-13);
    }

    public static void JointInertiasReachTheMassMatrix()
    {
        using var arm = new Pendulum();
        var mass = new double[4];
        arm.SetJointInertias(1.5, 1.25);
        arm.MassMatrixOf(default, mass);
        Close(mass[0], 1.5 + 1, 1e-15);
        Close(mass[3], 1.25, 1e-15);
    }

    public static void ALanternTrails()
    {
        using var lantern = new Pendulum { State = default, [Parameter.Drag1] = 1, [Parameter.Drag2] = 1 };
        var (crowd, poses, moves) = (new Carried[2], new Pose[2], new[] { default, new Move { X = 5 * Frame } });
        for (int frame = 0; frame < 4000; frame++)
        {
            lantern.Carry(5 * Frame, 0, Frame);
            lantern.CarryCrowd(crowd, Frame, moves, poses);
        }
        double angle = -Math.Atan(5 / Gravity);
        Close(lantern.State, StateOf(angle, angle, 0, 0), 1e-11);
        Close(poses[1].ElbowX, Math.Sin(angle), 1e-11);
        Close(poses[1].TipY, -2 * Math.Cos(angle), 1e-11);
        Equal((poses[0].TipX, poses[0].TipY), (0.0, -2.0));
    }

    // Link 2 props up the elbow, so the floor gives 2 g upward and g tan(0.6) sideways.
    public static void AFloorPropsUpAPendulumAndAMemberOfACrowd()
    {
        State propped = StateOf(Math.PI / 2, 0.6, 0, 0);
        using var single = new Pendulum { State = propped };
        var surfaces = new[] { new Surface { Y = 9, NormalY = -1 }, new Surface { Y = -Math.Cos(0.6), NormalY = 1, Friction = 1 } };
        var touches = new Touch[4];
        single.CarryAmong(0, 0, Frame, surfaces, out Impulse pull, touches);
        Close(touches[3].ImpulseY, 2 * Gravity * Frame, 1e-12);
        Close(pull.X, -Gravity * Math.Tan(0.6) * Frame, 1e-12);
        Throws<ArgumentException>(() => single.CarryAmong(0, 0, Frame, surfaces, out _, new Touch[2]), "touches has 2");

        var (crowd, pulls) = (new[] { new Carried { State = propped }, new Carried { State = propped } }, new Impulse[2]);
        single.CarryCrowdAmong(crowd, Frame, surfaces, touches: touches, onPivots: pulls);
        Equal((crowd[0].State.Omega1 < 0, crowd[1].State.Omega1), (true, 0.0));
        Equal((touches[1].ImpulseY, pulls[1].X), (0.0, pull.X));
        Throws<ArgumentException>(() => single.CarryCrowdAmong(crowd, Frame, new Surface[3]), "surfaces has 3");
    }

    public static void ACrowdFollowsAHandleAndRollsBack()
    {
        using Pendulum model = Flail(), single = Flail();
        single["gust"] = 4;
        var (crowd, moves) = (new Carried[2], new[] { default, new Move { X = 0.05, Y = 0.01 } });
        var members = new Members { Varied = new[] { model.FindParameter("gust") }, Values = new[] { 0.0, 4 } };
        for (int frame = 0; frame < 60; frame++)
        {
            members.StartTime = frame * Frame;
            Carried[] past = crowd.ToArray();
            model.CarryCrowd(crowd, Frame, moves, members: members);
            model.CarryCrowd(past, Frame, moves, members: members);
            Equal(past.SequenceEqual(crowd), true);
            single.Carry(0.05, 0.01, Frame);
        }
        Close(crowd[1].State, single.State, 1e-10);
        Throws<ArgumentException>(() => model.CarryCrowd(crowd, Frame, new Move[1]), "moves has 1");
        Throws<ArgumentException>(() => model.CarryCrowd(crowd, Frame, poses: new Pose[3]), "poses has 3");
        Throws<ArgumentException>(() => model.CarryCrowd(crowd, Frame, members: new Members { Starts = new State[2] }), "Starts");
        model.CarryCrowd(crowd, Frame, Array.Empty<Move>(), Array.Empty<Pose>());
        Equal(crowd[1].PivotVx, 0);
    }

    public static void ACarriedFrameCreatesNoGarbage()
    {
        using Pendulum flail = Flail();
        double impulse = 0;
        flail.AddContactEvent(ContactKind.Impact | ContactKind.Stick, EventAction.Continue);
        flail.SetListener(_ => impulse += Math.Abs(flail.LatestContact.Value.Impulse));
        var (crowd, moves, poses, statuses) = (new Carried[50], new Move[50], new Pose[50], new Status[50]);
        var (varied, gusts) = (new[] { flail.FindParameter("gust") }, new double[50]);
        long before = 0;
        for (int frame = 0; frame < 600; frame++)
        {
            if (frame == 200) (before, impulse) = (GC.GetAllocatedBytesForCurrentThread(), 0);
            double dx = frame / 50 % 2 * 0.1;
            (moves[frame % 50].X, gusts[frame % 50], flail[varied[0]]) = (dx, frame % 7, flail.ContactTorques.Joint1);
            flail.Carry(dx, 0, Frame);
            var members = new Members { Varied = varied, Values = gusts, StartTime = flail.Time };
            flail.CarryCrowd(crowd, Frame, moves, poses, members, statuses);
        }
        Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
        Equal(impulse > 0, true);
    }
}
