using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace DPend
{
    /// <summary>The function pointers that C is given. They are static, as IL2CPP requires.</summary>
    static unsafe class Trampolines
    {
        static readonly List<Delegate> KeptAlive = new List<Delegate>();

        public static readonly IntPtr Report = AddressOf<dp_report_fn>(OnReport);
        public static readonly IntPtr Force = AddressOf<dp_force_fn>(OnForce);
        public static readonly IntPtr Event = AddressOf<dp_event_fn>(OnEvent);
        public static readonly IntPtr Listener = AddressOf<dp_listener_fn>(OnHit);
        public static readonly IntPtr Progress = AddressOf<dp_progress_fn>(OnProgress);
        public static readonly IntPtr Attempt = AddressOf<dp_attempt_fn>(OnAttempt);
        public static readonly IntPtr Interpolate = AddressOf<dp_attempt_fn>(OnInterpolate);

        static IntPtr AddressOf<T>(T function) where T : Delegate
        {
            KeptAlive.Add(function);
            return Marshal.GetFunctionPointerForDelegate(function);
        }

        [MonoPInvokeCallback(typeof(dp_report_fn))]
        static int OnReport(byte* message, void* user)
        {
            Failures.Report(message);
            return 0;
        }

        [MonoPInvokeCallback(typeof(dp_force_fn))]
        static int OnForce(double t, State* state, Load* load, void* user)
        {
            try { Callback.At<ForceFunction>(user)(t, *state, ref *load); }
            catch (Exception error) { return Failures.Defer(error); }
            return 0;
        }

        [MonoPInvokeCallback(typeof(dp_event_fn))]
        static int OnEvent(double t, State* state, double* value, void* user)
        {
            try { *value = Callback.At<EventFunction>(user)(t, *state); }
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
