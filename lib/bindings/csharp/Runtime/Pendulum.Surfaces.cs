using System;
using System.Runtime.InteropServices;

namespace DPend
{
    /// <summary>What a pendulum gave to whatever carries it in a frame, N s.</summary>
    [Serializable, StructLayout(LayoutKind.Sequential)]
    public struct Impulse
    {
        public double X;
        public double Y;
    }

    public sealed unsafe partial class Pendulum
    {
        /// <summary>Carry among surfaces, while the torso turns with the first joint's stops, spring and
        /// friction. <paramref name="touches"/> is empty, or takes two a surface: for link 1 and link 2.</summary>
        public Outcome CarryAmong(
            double dx, double dy, double seconds, ReadOnlySpan<Surface> surfaces, out Impulse onPivot,
            Span<Touch> touches = default, double turn = 0)
        {
            if (!touches.IsEmpty) Lengths.dp_carry_among(surfaces.Length, touches: touches.Length);
            onPivot = default;
            fixed (Surface* planes = &Spans.Start(surfaces))
            fixed (Touch* output = touches)
            fixed (Impulse* impulse = &onPivot)
                return Change(Native.dp_carry_among(
                    handle, dx, dy, turn, seconds, (nuint)surfaces.Length, planes, output, (double*)impulse));
        }

        /// <summary>CarryCrowd with a row of equally many surfaces for each member. Every later span may be
        /// empty. With turns, vary those of Min1, Max1 and Rest1 that are in use, and add each turn to them
        /// after the frame.</summary>
        public Outcome CarryCrowdAmong(
            Span<Carried> crowd, double seconds, ReadOnlySpan<Surface> surfaces, ReadOnlySpan<Move> moves = default,
            ReadOnlySpan<double> turns = default, Span<Pose> poses = default, Span<Touch> touches = default,
            Span<Impulse> onPivots = default, Members members = default, Span<Status> statuses = default)
        {
            CheckCrowd(crowd, moves, poses, members);
            int row = surfaces.Length / Math.Max(crowd.Length, 1);
            Lengths.dp_ensemble_carry_among(crowd.Length, row, surfaces: surfaces.Length);
            if (!turns.IsEmpty) Failures.RequireLength(nameof(turns), turns.Length, crowd.Length);
            if (!touches.IsEmpty) Failures.RequireLength(nameof(touches), touches.Length, 2L * surfaces.Length);
            if (!onPivots.IsEmpty) Failures.RequireLength(nameof(onPivots), onPivots.Length, crowd.Length);
            fixed (Carried* carried = crowd)
            fixed (Surface* planes = &Spans.Start(surfaces))
            fixed (Move* moved = &Spans.Start(moves))
            fixed (double* turned = &Spans.Start(turns))
            fixed (Pose* posed = poses)
            fixed (Touch* touched = touches)
            fixed (Impulse* pulled = onPivots)
                return Run(crowd.Length, members, statuses,
                    (seconds, row, moves: moves.IsEmpty ? default : (IntPtr)moved,
                        turns: turns.IsEmpty ? default : (IntPtr)turned, planes: (IntPtr)planes, crowd: (IntPtr)carried,
                        outputs: (poses: (IntPtr)posed, touches: (IntPtr)touched, onPivots: (IntPtr)pulled)),
                    static (system, list, a, codes) => Native.dp_ensemble_carry_among(
                        system, list, a.seconds, (double*)a.moves, (double*)a.turns, (nuint)a.row, (Surface*)a.planes,
                        (Carried*)a.crowd, (double*)a.outputs.poses, (Touch*)a.outputs.touches,
                        (double*)a.outputs.onPivots, codes));
        }
    }
}
