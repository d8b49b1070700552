using System;
using System.Linq;

namespace DPend
{
    // Forces, events and integrators. What a callback throws comes out of the call that reached it.
    public sealed unsafe partial class Pendulum
    {
        // Replaced, never changed, so that a copy can share it.
        Callback[] callbacks = Array.Empty<Callback>();

        /// <summary>Attaches a force of your own. Gives its id.</summary>
        public int AddForce(ForceFunction force) => AttachForce(force);

        /// <summary>As AddForce, for one that reads the cart or the formula's states.</summary>
        public int AddRowForce(RowForceFunction force) => AttachForce(force);

        int AttachForce(Delegate force)
        {
            var callback = new Callback(Role.Force, force);
            int id;
            Change(Native.dp_add_force(handle, Trampolines.Force, callback.User, &id));
            return Keep(callback, id);
        }

        public void RemoveForce(int id)
        {
            Change(Native.dp_remove_force(handle, id));
            Forget(Role.Force, id);
        }

        /// <summary>Watches for link 1 or 2 crossing an angle, modulo a turn. Gives the event's id.</summary>
        public int AddAngleEvent(
            int link, double angle, Direction direction = Direction.Either, EventAction action = EventAction.Stop)
        {
            int id;
            Change(Native.dp_add_angle_event(handle, link, angle, (int)direction, (int)action, &id));
            return id;
        }

        /// <summary>Stops an advance when link 1 or 2 crosses an angle. Gives the event's id.</summary>
        public int StopAtAngle(int link, double angle, Direction direction = Direction.Either) =>
            AddAngleEvent(link, angle, direction);

        /// <summary>Watches for either link passing the upright.</summary>
        public int AddFlipEvent(Direction direction = Direction.Either, EventAction action = EventAction.Stop)
        {
            int id;
            Change(Native.dp_add_flip_event(handle, (int)direction, (int)action, &id));
            return id;
        }

        /// <summary>Watches for a function changing sign.</summary>
        public int AddFunctionEvent(
            EventFunction function, Direction direction = Direction.Either, EventAction action = EventAction.Stop) =>
            AttachEvent(function, direction, action);

        /// <summary>As AddFunctionEvent, for one that reads the cart or the formula's states.</summary>
        public int AddRowEvent(
            RowEventFunction function, Direction direction = Direction.Either, EventAction action = EventAction.Stop) =>
            AttachEvent(function, direction, action);

        int AttachEvent(Delegate function, Direction direction, EventAction action)
        {
            var callback = new Callback(Role.Event, function);
            int id;
            Change(Native.dp_add_function_event(
                handle, Trampolines.Event, callback.User, (int)direction, (int)action, &id));
            return Keep(callback, id);
        }

        /// <summary>Watches for impacts, sticking or release in a joint or the cart.</summary>
        public int AddContactEvent(ContactKind kinds = ContactKind.Impact, EventAction action = EventAction.Stop)
        {
            int id;
            Change(Native.dp_add_contact_event(handle, (int)kinds, (int)action, &id));
            return id;
        }

        public void RemoveEvent(int id)
        {
            Change(Native.dp_remove_event(handle, id));
            Forget(Role.Event, id);
        }

        /// <summary>It hears of every hit, while the pendulum is at it. Null removes it.</summary>
        public void SetListener(Action<Hit> listener)
        {
            if (listener == null)
            {
                Change(Native.dp_set_listener(handle, IntPtr.Zero, null));
                Forget(Role.Listener);
                return;
            }
            var callback = new Callback(Role.Listener, listener);
            Change(Native.dp_set_listener(handle, Trampolines.Listener, callback.User));
            Keep(callback);
        }

        // Not among the callbacks, since copies do not get it.
        Callback monitor;

        /// <summary>Hears every few milliseconds which share of a long call is done. Throw to cancel the
        /// call. Null removes it.</summary>
        public void SetMonitor(Action<double> hear)
        {
            Callback callback = hear == null ? null : new Callback(Role.Monitor, hear);
            Change(hear == null
                ? Native.dp_set_monitor(handle, IntPtr.Zero, null)
                : Native.dp_set_monitor(handle, Trampolines.Monitor, callback.User));
            monitor = callback;
        }

        /// <summary>The latest firing of an event, or null if there has been none.</summary>
        public Hit? LatestHit
        {
            get { Hit hit; return Found(Native.dp_get_hit(handle, &hit)) ? hit : null; }
        }

        /// <summary>More about the latest hit, or null unless that was of a contact event.</summary>
        public Contact? LatestContact
        {
            get { Contact contact; return Found(Native.dp_get_contact(handle, &contact)) ? contact : null; }
        }

        /// <summary>Makes a method of your own the pendulum's, until Method is next set.</summary>
        public void SetIntegrator(Integrator integrator)
        {
            var callback = new Callback(Role.Integrator, integrator);
            var table = new dp_integrator
            {
                size = (uint)sizeof(dp_integrator),
                control = (int)integrator.Control,
                variables = (int)integrator.Variables,
                error_order = integrator.ErrorOrder,
                min_tolerance = integrator.MinTolerance,
                attempt = Trampolines.Attempt,
                interpolate = integrator.Interpolate == null ? IntPtr.Zero : Trampolines.Interpolate,
                takes_rows = integrator.TakesRows ? 1 : 0,
            };
            Change(Native.dp_set_integrator(handle, &table, callback.User));
            Keep(callback);
        }

        int Keep(Callback callback, int id = 0)
        {
            Forget(callback.Role, id);
            callback.Id = id;
            callbacks = callbacks.Append(callback).ToArray();
            return id;
        }

        // A loop, since a lambda would be garbage even when an angle event is removed.
        void Forget(Role role, int id = 0)
        {
            foreach (Callback callback in callbacks)
                if (callback.Role == role && callback.Id == id) callbacks = callbacks.Except(new[] { callback }).ToArray();
        }
    }
}
