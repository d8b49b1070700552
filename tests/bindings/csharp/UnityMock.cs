// As much of Unity as the manual's component uses, and a loop that plays it for 640 frames.
using System;
using System.Reflection;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public class Transform { public Vector3 localPosition; }

    public class MonoBehaviour { public Transform transform = new Transform(); }

    public static class Time { public const float deltaTime = 1f / 64; }

    static class Player
    {
        static void Send(Swing component, string message) =>
            typeof(Swing).GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(component, null);

        static int Main()
        {
            var component = new Swing();
            Send(component, "Awake");
            for (int frame = 0; frame < 640; frame++) Send(component, "Update");
            Send(component, "OnDestroy");

            using var direct = new DPend.Pendulum { Shape = DPend.Shape.Rods };
            direct.AdvanceTo(10);
            Vector3 shown = component.transform.localPosition;
            Console.WriteLine($"the tip is at ({shown.x}, {shown.y})");
            return shown.x == (float)direct.Points.Tip.X && shown.y == (float)direct.Points.Tip.Y ? 0 : 1;
        }
    }
}
