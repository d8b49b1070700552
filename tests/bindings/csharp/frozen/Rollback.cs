// How does a networked game correct a guess? A remote player's kick arrives half a second late, so
// the game rolls back and replays. It ends on the same bits as the peer who knew all along.
using System;
using DPend;

static class Rollback
{
    const int KickFrame = 90, ArrivalFrame = 120, LastFrame = 6000;

    static void Play(Pendulum pendulum, int from, int to, bool knowsOfKick)
    {
        for (int frame = from; frame < to; frame++)
        {
            if (knowsOfKick && frame == KickFrame) pendulum.ApplyImpulse(2, 1, 3, 0);
            pendulum.AdvanceBy(1.0 / 60);
        }
    }

    static int Main()
    {
        using (Pendulum peer = new Pendulum(), local = new Pendulum(), confirmed = new Pendulum())
        {
            Play(peer, 0, LastFrame, knowsOfKick: true);

            Play(local, 0, KickFrame, knowsOfKick: false);
            confirmed.CopyFrom(local);
            Play(local, KickFrame, ArrivalFrame, knowsOfKick: false);
            local.CopyFrom(confirmed);
            Play(local, KickFrame, LastFrame, knowsOfKick: true);

            Console.WriteLine($"peer:  theta1 = {peer.State.Theta1:G17}");
            Console.WriteLine($"local: theta1 = {local.State.Theta1:G17}");
            return peer.State.Equals(local.State) ? 0 : 1;
        }
    }
}
