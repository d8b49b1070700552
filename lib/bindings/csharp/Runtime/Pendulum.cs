using System;

namespace DPend
{
    /// <summary>Why an advance returned. After an early stop, Resume finishes it.</summary>
    public enum Outcome { Done = Status.Ok, StoppedAtEvent = Status.StoppedAtEvent, BudgetSpent = Status.BudgetSpent }

    /// <summary>One double pendulum. A frame's calls create no garbage.</summary>
    public sealed unsafe partial class Pendulum : IDisposable
    {
        readonly SystemHandle handle;

        /// <summary>Point masses of 1 kg on links of 1 m, at rest at (120, -30) degrees.</summary>
        public Pendulum()
        {
            Failures.Check(Native.dp_create(null, out handle, 0, null));
            Change(Native.dp_set_failure_reporter(handle, Trampolines.Report, null));
        }

        public void Dispose() => handle.Dispose();

        public double this[Parameter parameter]
        {
            get { double value; Read(Native.dp_get_parameter(handle, (int)parameter, &value)); return value; }
            set => Change(Native.dp_set_parameter(handle, (int)parameter, value));
        }

        /// <summary>Changes several parameters, all or none.</summary>
        public void SetParameters(ReadOnlySpan<Parameter> parameters, ReadOnlySpan<double> values)
        {
            Lengths.dp_set_parameters(parameters.Length, values: values.Length);
            fixed (Parameter* ids = &Spans.Start(parameters))
            fixed (double* input = &Spans.Start(values))
                Change(Native.dp_set_parameters(handle, (nuint)values.Length, (int*)ids, input));
        }

        /// <summary>Takes a robot's inertias about its joints, and its rotors'. Set the lengths, masses
        /// and centres first.</summary>
        public void SetJointInertias(double inertia1, double inertia2, double rotorInertia = 0, double gearRatio = 1) =>
            Change(Native.dp_set_joint_inertias(handle, inertia1, inertia2, rotorInertia, gearRatio));

        public double this[Option option]
        {
            get { double value; Read(Native.dp_get_option(handle, (int)option, &value)); return value; }
            set => Change(Native.dp_set_option(handle, (int)option, value));
        }

        public long this[Counter counter]
        {
            get { ulong count; Read(Native.dp_get_count(handle, (int)counter, &count)); return (long)count; }
        }

        public Shape Shape
        {
            get { int shape; Read(Native.dp_get_shape(handle, &shape)); return (Shape)shape; }
            set => Change(Native.dp_set_shape(handle, (int)value));
        }

        public Formulation Formulation
        {
            get { int chosen; Read(Native.dp_get_formulation(handle, &chosen)); return (Formulation)chosen; }
            set => Change(Native.dp_set_formulation(handle, (int)value));
        }

        /// <summary>Takes any of ListMethods. Reads as the method in use, so never as "auto".</summary>
        public string Method
        {
            get { byte* name; Read(Native.dp_get_method(handle, &name)); return Text.Decode(name); }
            set
            {
                fixed (byte* name = Text.Encode(value)) Change(Native.dp_set_method(handle, name));
                Forget(Role.Integrator);
            }
        }

        /// <summary>The vector instructions in use. All give the same bits.</summary>
        public string InstructionSet
        {
            get { byte* name; Read(Native.dp_get_instruction_set(handle, &name)); return Text.Decode(name); }
            set { fixed (byte* name = Text.Encode(value)) Change(Native.dp_set_instruction_set(handle, name)); }
        }

        public State State
        {
            get { State state; Read(Native.dp_get_state(handle, &state)); return state; }
            set => Change(Native.dp_set_state(handle, &value));
        }

        public Canonical Canonical
        {
            get { Canonical canonical; Read(Native.dp_get_canonical(handle, &canonical)); return canonical; }
            set => Change(Native.dp_set_canonical(handle, &value));
        }

        public double Time
        {
            get { double t; Read(Native.dp_get_time(handle, &t)); return t; }
            set => Change(Native.dp_set_time(handle, value));
        }

        /// <summary>The call for a frame, of any length.</summary>
        public Outcome AdvanceBy(double seconds) => Change(Native.dp_advance_by(handle, seconds));

        /// <summary>A frame in which the pivot moves by (dx, dy). To teleport, leave that part out.</summary>
        public Outcome Carry(double dx, double dy, double seconds) => Change(Native.dp_carry(handle, dx, dy, seconds));

        public Outcome AdvanceTo(double time) => Change(Native.dp_advance_to(handle, time));

        public Outcome Resume() => Change(Native.dp_resume(handle));

        /// <summary>Advances to the end of the method's next step.</summary>
        public Outcome Step() => Change(Native.dp_step(handle));

        /// <summary>Advances through the times, and stores the state at each that it reaches.</summary>
        public Outcome Sample(ReadOnlySpan<double> times, Span<State> states, out int filled)
        {
            Lengths.dp_sample(times.Length, states: states.Length);
            nuint count = 0;
            fixed (double* input = &Spans.Start(times))
            fixed (State* output = states)
            {
                int status = Native.dp_sample(handle, (nuint)times.Length, input, output, &count);
                filled = (int)count;
                return Change(status);
            }
        }

        /// <summary>Strikes link 1 or 2 (N s), at a distance (m) from its own joint.</summary>
        public void ApplyImpulse(int link, double at, double x, double y) =>
            Change(Native.dp_apply_impulse(handle, link, at, x, y));

        /// <summary>Both poses that put the tip at (x, y). Out of reach: false, and the nearest.</summary>
        public bool SolveTip(double x, double y, out State first, out State second)
        {
            State* poses = stackalloc State[2];
            bool reached = Found(Native.dp_solve_tip(handle, x, y, poses));
            (first, second) = (poses[0], poses[1]);
            return reached;
        }

        // Every native call ends in one of these three, which also keep the callbacks alive until then.

        // For a call whose handle is not const.
        Outcome Change(int status)
        {
            dp_failure failure;
            if (status < 0 && Native.dp_get_failure(handle, &failure) == 0) Failures.Report(&failure);
            Outcome outcome = Failures.Check(status);
            GC.KeepAlive(this);
            return outcome;
        }

        Outcome Read(int status)
        {
            GC.KeepAlive(this);
            return Failures.Check(status);
        }

        bool Found(int status)
        {
            GC.KeepAlive(this);
            Failures.Check(status, allowed: Status.ErrorNoSolution);
            return status >= 0;
        }
    }
}
