// How does a networked game correct a guess? A remote player's kick arrives half a second late, so
// the game goes back to that frame in its ring of copies, and replays. It ends on the same bits as
// the peer who knew all along.
using System;
using System.Linq;
using DPend;

const int KickFrame = 90, ArrivalFrame = 120, LastFrame = 6000;

using Pendulum peer = NewFlail(), local = NewFlail();
Pendulum[] history = Enumerable.Range(0, 60).Select(_ => new Pendulum()).ToArray();

Play(peer, 0, LastFrame, knowsOfKick: true);

Play(local, 0, ArrivalFrame, knowsOfKick: false);
local.CopyFrom(history[KickFrame % history.Length]);
Play(local, KickFrame, LastFrame, knowsOfKick: true);

Console.WriteLine($"peer:  theta1 = {peer.State.Theta1:G17}");
Console.WriteLine($"local: theta1 = {local.State.Theta1:G17}");
Array.ForEach(history, past => past.Dispose());
return peer.State.Equals(local.State) ? 0 : 1;

static Pendulum NewFlail() => new Pendulum { Shape = Shape.Rods, [Parameter.M2] = 2 };

void Play(Pendulum flail, int from, int to, bool knowsOfKick)
{
    for (int frame = from; frame < to; frame++)
    {
        history[frame % history.Length].CopyFrom(flail);
        if (knowsOfKick && frame == KickFrame) flail.ApplyImpulse(2, 1, 3, 0);
        flail.AdvanceBy(1.0 / 60);
    }
}
