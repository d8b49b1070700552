public class Swing : UnityEngine.MonoBehaviour
{
    DPend.Pendulum pendulum;

    void Awake() => pendulum = new DPend.Pendulum { Shape = DPend.Shape.Rods };
    void OnDestroy() => pendulum.Dispose();

    void Update()
    {
        pendulum.AdvanceBy(UnityEngine.Time.deltaTime);
        DPend.Point tip = pendulum.Points.Tip;
        transform.localPosition = new UnityEngine.Vector3((float)tip.X, (float)tip.Y, 0);
    }
}
