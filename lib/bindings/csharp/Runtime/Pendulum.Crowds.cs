using System;
using System.Runtime.InteropServices;

namespace DPend
{
    /// <summary>How far a member's pivot moves in a frame, m.</summary>
    [Serializable, StructLayout(LayoutKind.Sequential)]
    public struct Move
    {
        public double X;
        public double Y;
    }

    /// <summary>Where to draw a member, from its pivot, m.</summary>
    [Serializable, StructLayout(LayoutKind.Sequential)]
    public struct Pose
    {
        public double ElbowX;
        public double ElbowY;
        public double TipX;
        public double TipY;
    }

    public sealed unsafe partial class Pendulum
    {
        /// <summary>Carry for a whole crowd with this pendulum's model, in place. Every later span may be
        /// empty. A member that fails stays as it was. To roll back, copy the crowd.</summary>
        public Outcome CarryCrowd(
            Span<Carried> crowd, double seconds, ReadOnlySpan<Move> moves = default, Span<Pose> poses = default,
            Members members = default, Span<Status> statuses = default)
        {
            CheckCrowd(crowd, moves, poses, members);
            fixed (Carried* carried = crowd)
            fixed (Move* input = &Spans.Start(moves))
            fixed (Pose* output = poses)
                return Run(crowd.Length, members, statuses,
                    (seconds, moves: moves.IsEmpty ? default : (IntPtr)input, crowd: (IntPtr)carried, poses: (IntPtr)output),
                    static (system, list, a, codes) => Native.dp_ensemble_carry(
                        system, list, a.seconds, (double*)a.moves, (Carried*)a.crowd, (double*)a.poses, codes));
        }

        static void CheckCrowd(Span<Carried> crowd, ReadOnlySpan<Move> moves, Span<Pose> poses, Members members)
        {
            if (!members.Numbers.IsEmpty)
                throw new ArgumentException("a crowd holds its own states: leave Starts empty", nameof(members));
            if (!moves.IsEmpty) Failures.RequireLength(nameof(moves), moves.Length, crowd.Length);
            if (!poses.IsEmpty) Failures.RequireLength(nameof(poses), poses.Length, crowd.Length);
        }
    }
}
