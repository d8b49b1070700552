using System;
using System.Runtime.InteropServices;

namespace DPend
{
    /// <summary>Sets the fields of the load that it needs. It is called at trial states, and out of
    /// time order.</summary>
    public delegate void ForceFunction(double t, State state, ref Load load);

    /// <summary>Gives a value that changes sign at the event.</summary>
    public delegate double EventFunction(double t, State state);

    /// <summary>As ForceFunction, from the whole row, with any cart and the formula's states.</summary>
    public delegate void RowForceFunction(double t, ReadOnlySpan<double> row, ref Load load);

    /// <summary>As EventFunction, from the whole row.</summary>
    public delegate double RowEventFunction(double t, ReadOnlySpan<double> row);

    enum Role { Force, Event, Listener, Integrator, Monitor }

    /// <summary>A user pointer. It stays valid for as long as a pendulum or estimate refers to this
    /// object, so copies can share it, and a delegate that captures its pendulum does not leak.</summary>
    sealed class Callback
    {
        readonly object target;
        GCHandle self;

        public Callback(Role role, object target)
        {
            Role = role;
            this.target = target ?? throw new ArgumentNullException(role.ToString());
            self = GCHandle.Alloc(this, GCHandleType.Weak);
        }

        ~Callback()
        {
            if (self.IsAllocated) self.Free();
        }

        public Role Role { get; }
        public int Id { get; set; }
        public unsafe void* User => (void*)GCHandle.ToIntPtr(self);

        public static unsafe T At<T>(void* user) => (T)((Callback)GCHandle.FromIntPtr((IntPtr)user).Target).target;
    }

    /// <summary>Ahead-of-time compilers, such as IL2CPP, look for this attribute by name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => DelegateType = type;

        public Type DelegateType { get; }
    }
}
