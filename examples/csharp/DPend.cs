// dpend for Unity, Godot and .NET: copy this file, and the native library, into your project.
// It covers the calls that a game needs, and uses no callbacks, so IL2CPP needs no stubs for it.
using System;
using System.Runtime.InteropServices;

namespace DPend
{
    /// <summary>The model's parameters, as in dpend/model.h.</summary>
    public enum Parameter
    {
        L1, L2, M1, M2, C1, C2, I1, I2, Gravity, Drag1, Drag2, WindForce, WindAngle,
        Charge1, Charge2, Bz, Friction1, Friction2, Torque1, Torque2, PivotAx, PivotAy,
    }

    /// <summary>How mass is spread along the links.</summary>
    public enum Shape { PointMasses, Rods, Links }

    /// <summary>The numerical options, as in dpend/stepping.h.</summary>
    public enum Option { Tolerance, Dt, DampingFactor, Budget, EventResolution, CrawlLimit }

    /// <summary>Why an advance returned. After an early stop, Resume finishes it.</summary>
    public enum Outcome { Done, StoppedAtEvent, BudgetSpent }

    /// <summary>Which crossings of an angle count.</summary>
    public enum Direction { Falling = -1, Either, Rising }

    /// <summary>Absolute angles (rad), counter-clockwise from straight down, and rates.</summary>
    [Serializable, StructLayout(LayoutKind.Sequential)]
    public struct State { public double Theta1, Theta2, Omega1, Omega2; }

    /// <summary>A position (m) and velocity relative to the pivot, with y up.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Point { public double X, Y, Vx, Vy; }

    /// <summary>The joints and centres of mass.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Points { public Point Elbow, Tip, Centre1, Centre2; }

    /// <summary>Energies, J.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Energy { public double Kinetic, Potential, Total, Lagrangian, AboveRest; }

    /// <summary>The force on link 1 from the pivot, and on link 2 from link 1, N.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Reactions { public double PivotX, PivotY, ElbowX, ElbowY; }

    /// <summary>One firing of an event.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Hit
    {
        public double Time;
        public State State;
        public int Event, Link;
        public Direction Direction;
        readonly int reserved;
    }

    /// <summary>A call that the library refused. The pendulum keeps its last good state.</summary>
    public sealed class PendulumException : Exception
    {
        /// <summary>A DP_ERROR_* of dpend/base.h.</summary>
        public int Status { get; }

        internal PendulumException(int status, IntPtr text) : base(Marshal.PtrToStringAnsi(text))
        {
            Status = status;
        }
    }

    /// <summary>One double pendulum. A frame's calls create no garbage.</summary>
    public sealed class Pendulum : IDisposable
    {
        const int NoSolution = -13;
        readonly Native.Handle handle;

        /// <summary>Point masses of 1 kg on links of 1 m, at rest at (120, -30) degrees.</summary>
        public Pendulum() => Read(Native.dp_create(IntPtr.Zero, out handle, UIntPtr.Zero, IntPtr.Zero));

        /// <summary>The library's version. Peers in lockstep should have the same one.</summary>
        public static string Version => Marshal.PtrToStringAnsi(Native.dp_version());

        public double this[Parameter parameter]
        {
            get { Read(Native.dp_get_parameter(handle, parameter, out double value)); return value; }
            set => Change(Native.dp_set_parameter(handle, parameter, value));
        }

        public double this[Option option]
        {
            get { Read(Native.dp_get_option(handle, option, out double value)); return value; }
            set => Change(Native.dp_set_option(handle, option, value));
        }

        public Shape Shape
        {
            get { Read(Native.dp_get_shape(handle, out Shape shape)); return shape; }
            set => Change(Native.dp_set_shape(handle, value));
        }

        /// <summary>auto, taylor, dop853, rk4, gauss2, gauss4 or gauss8.</summary>
        public string Method
        {
            get { Read(Native.dp_get_method(handle, out IntPtr name)); return Marshal.PtrToStringAnsi(name); }
            set => Change(Native.dp_set_method(handle, value));
        }

        public State State
        {
            get { Read(Native.dp_get_state(handle, out State state)); return state; }
            set => Change(Native.dp_set_state(handle, ref value));
        }

        public double Time
        {
            get { Read(Native.dp_get_time(handle, out double t)); return t; }
            set => Change(Native.dp_set_time(handle, value));
        }

        public Points Points { get { Read(Native.dp_get_points(handle, out Points points)); return points; } }

        public Energy Energy { get { Read(Native.dp_get_energy(handle, out Energy energy)); return energy; } }

        public Reactions Reactions
        {
            get { Read(Native.dp_get_reactions(handle, out Reactions forces)); return forces; }
        }

        /// <summary>The latest firing of an event, or null if there has been none.</summary>
        public Hit? LatestHit => Found(Native.dp_get_hit(handle, out Hit hit)) ? hit : (Hit?)null;

        /// <summary>The call for a frame, of any length.</summary>
        public Outcome AdvanceBy(double seconds) => Change(Native.dp_advance_by(handle, seconds));

        public Outcome AdvanceTo(double time) => Change(Native.dp_advance_to(handle, time));

        public Outcome Resume() => Change(Native.dp_resume(handle));

        /// <summary>Strikes link 1 or 2 (N s), at a distance (m) from its own joint.</summary>
        public void ApplyImpulse(int link, double at, double x, double y) =>
            Change(Native.dp_apply_impulse(handle, link, at, x, y));

        /// <summary>Both poses that put the tip at (x, y). Out of reach: false, and the nearest.</summary>
        public bool SolveTip(double x, double y, out State first, out State second)
        {
            bool reached = Found(Native.dp_solve_tip(handle, x, y, out Native.Poses poses));
            first = poses.First;
            second = poses.Second;
            return reached;
        }

        /// <summary>Stops an advance when link 1 or 2 crosses an angle. Gives the event's id.</summary>
        public int StopAtAngle(int link, double angle, Direction direction = Direction.Either)
        {
            const int stop = 1;
            Change(Native.dp_add_angle_event(handle, link, angle, direction, stop, out int id));
            return id;
        }

        public void RemoveEvent(int id) => Change(Native.dp_remove_event(handle, id));

        /// <summary>Becomes the same as another pendulum: the fast way to roll back.</summary>
        public void CopyFrom(Pendulum source) => Change(Native.dp_copy(handle, source.handle));

        /// <summary>A snapshot that any platform restores, and continues bit for bit.</summary>
        public byte[] Save()
        {
            Read(Native.dp_save(handle, UIntPtr.Zero, null, out UIntPtr size));
            var snapshot = new byte[size.ToUInt32()];
            Read(Native.dp_save(handle, size, snapshot, out size));
            return snapshot;
        }

        public void Restore(byte[] snapshot) =>
            Change(Native.dp_restore(handle, (UIntPtr)snapshot.Length, snapshot));

        public void Dispose() => handle.Dispose();

        // Calls that change a system leave the cause of a failure in it. The others cannot.
        Outcome Change(int status)
        {
            if (status >= 0) return (Outcome)status;
            var failure = new PendulumException(status, Native.dp_get_message(handle));
            GC.KeepAlive(handle); // It owns the text.
            throw failure;
        }

        static void Read(int status)
        {
            if (status < 0) throw new PendulumException(status, Native.dp_status_text(status));
        }

        static bool Found(int status)
        {
            if (status != NoSolution) Read(status);
            return status != NoSolution;
        }
    }

    static class Native
    {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "dpend";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        internal sealed class Handle : SafeHandle
        {
            public Handle() : base(IntPtr.Zero, true) { }
            public override bool IsInvalid => handle == IntPtr.Zero;
            protected override bool ReleaseHandle() => dp_destroy(handle) == 0;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Poses { public State First, Second; }

        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr dp_version();
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr dp_status_text(int status);
        [DllImport(Library, CallingConvention = C)]
        internal static extern IntPtr dp_get_message(Handle system);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_create(IntPtr allocator, out Handle system, UIntPtr messageSize, IntPtr message);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_destroy(IntPtr system);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_set_parameter(Handle system, Parameter parameter, double value);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_get_parameter(Handle system, Parameter parameter, out double value);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_set_option(Handle system, Option option, double value);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_get_option(Handle system, Option option, out double value);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_set_shape(Handle system, Shape shape);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_get_shape(Handle system, out Shape shape);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_set_method(Handle system, string name);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_get_method(Handle system, out IntPtr name);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_set_state(Handle system, ref State state);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_get_state(Handle system, out State state);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_set_time(Handle system, double t);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_get_time(Handle system, out double t);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_get_points(Handle system, out Points points);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_get_energy(Handle system, out Energy energy);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_get_reactions(Handle system, out Reactions reactions);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_advance_by(Handle system, double duration);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_advance_to(Handle system, double t);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_resume(Handle system);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_apply_impulse(Handle system, int link, double at, double x, double y);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_solve_tip(Handle system, double x, double y, out Poses poses);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_add_angle_event(
            Handle system, int link, double angle, Direction direction, int action, out int id);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_remove_event(Handle system, int id);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_get_hit(Handle system, out Hit hit);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_copy(Handle system, Handle source);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_save(Handle system, UIntPtr capacity, [Out] byte[] buffer, out UIntPtr size);
        [DllImport(Library, CallingConvention = C)]
        internal static extern int dp_restore(Handle system, UIntPtr size, byte[] buffer);
    }
}
