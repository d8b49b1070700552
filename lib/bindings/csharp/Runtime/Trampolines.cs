using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace DPend
{
    /// <summary>The function pointers that C is given. They are static, as IL2CPP requires.</summary>
    static unsafe class Trampolines
    {
        static readonly List<Delegate> KeptAlive = new List<Delegate>();

        public static readonly IntPtr Report = AddressOf<dp_failure_fn>(OnReport);
        public static readonly IntPtr Force = AddressOf<dp_force_fn>(OnForce);
        public static readonly IntPtr Event = AddressOf<dp_event_fn>(OnEvent);
        public static readonly IntPtr Listener = AddressOf<dp_listener_fn>(OnHit);
        public static readonly IntPtr Monitor = AddressOf<dp_monitor_fn>(OnMonitor);
        public static readonly IntPtr Progress = AddressOf<dp_progress_fn>(OnProgress);
        public static readonly IntPtr Attempt = AddressOf<dp_attempt_fn>(OnAttempt);
        public static readonly IntPtr Interpolate = AddressOf<dp_attempt_fn>(OnInterpolate);

        static IntPtr AddressOf<T>(T function) where T : Delegate
        {
            KeptAlive.Add(function);
            return Marshal.GetFunctionPointerForDelegate(function);
        }

        [MonoPInvokeCallback(typeof(dp_failure_fn))]
        static int OnReport(dp_failure* failure, void* user)
        {
            Failures.Report(failure);
            return 0;
        }

        // NaN follows the end of the row that a callback sees.
        static ReadOnlySpan<double> RowAt(State* state)
        {
            int width = 4;
            while (width < Native.DP_MAX_WIDTH && !double.IsNaN(((double*)state)[width])) width++;
            return new ReadOnlySpan<double>(state, width);
        }

        [MonoPInvokeCallback(typeof(dp_force_fn))]
        static int OnForce(double t, State* state, Load* load, void* user)
        {
            try
            {
                object force = Callback.At<object>(user);
                if (force is ForceFunction ofState) ofState(t, *state, ref *load);
                else ((RowForceFunction)force)(t, RowAt(state), ref *load);
            }
            catch (Exception error) { return Failures.Defer(error); }
            return 0;
        }

        [MonoPInvokeCallback(typeof(dp_event_fn))]
        static int OnEvent(double t, State* state, double* value, void* user)
        {
            try
            {
                object function = Callback.At<object>(user);
                *value = function is EventFunction ofState ? ofState(t, *state) : ((RowEventFunction)function)(t, RowAt(state));
            }
            catch (Exception error) { return Failures.Defer(error); }
            return 0;
        }

        [MonoPInvokeCallback(typeof(dp_listener_fn))]
        static int OnHit(Hit* hit, void* user)
        {
            try { Callback.At<Action<Hit>>(user)(*hit); }
            catch (Exception error) { return Failures.Defer(error); }
            return 0;
        }

        [MonoPInvokeCallback(typeof(dp_monitor_fn))]
        static int OnMonitor(double done, void* user)
        {
            try { Callback.At<Action<double>>(user)(done); }
            catch (Exception error) { return Failures.Defer(error); }
            return 0;
        }

        // It lasts for one call only, so its user pointer is a plain GCHandle.
        [MonoPInvokeCallback(typeof(dp_progress_fn))]
        static int OnProgress(nuint finished, void* user)
        {
            try { ((Action<int>)GCHandle.FromIntPtr((IntPtr)user).Target)((int)finished); }
            catch (Exception error) { return Failures.Defer(error); }
            return 0;
        }

        [MonoPInvokeCallback(typeof(dp_attempt_fn))]
        static int OnAttempt(dp_attempt* attempt, void* user) => Run(Callback.At<Integrator>(user).Attempt, attempt);

        [MonoPInvokeCallback(typeof(dp_attempt_fn))]
        static int OnInterpolate(dp_attempt* attempt, void* user) =>
            Run(Callback.At<Integrator>(user).Interpolate, attempt);

        static int Run(AttemptFunction work, dp_attempt* attempt)
        {
            try { work(new Attempt(attempt)); }
            // The library knows why its derivative failed, and says so itself.
            catch (PendulumException error) when (error.IsFromDerivative) { return error.Status; }
            catch (Exception error) { return Failures.Defer(error); }
            return 0;
        }
    }
}
