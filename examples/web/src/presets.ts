/** Each preset is a link, so it can also be opened in a tab or copied. */
export const PRESETS: Record<string, string> = {
  Classic: "",
  "Slow mode": "theta1=10deg&theta2=14.142deg&duration=20",
  Beats: "theta1=0&theta2=20deg&duration=40&m1=10&m2=0.2",
  "Wild but regular": "theta1=0&theta2=120deg&duration=30",
  "Tumbling rods": "theta1=170deg&theta2=175deg&duration=20&model=rods",
  "Wind and drag": "duration=30&drag1=0.3&drag2=0.3&wind-force=5",
  Magnetic: "theta1=60deg&theta2=0&duration=30&charge2=2&bz=3",
  "Coarse RK4": "duration=30&method=rk4&dt=0.02",
};
