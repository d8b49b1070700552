function withFormula(query: string, ...lines: string[]): string {
  return `${query}&${new URLSearchParams({ formula: lines.join("\n") })}`;
}

/** Each preset is a link, so it can also be opened in a tab or copied. */
export const PRESETS: Record<string, string> = {
  Classic: "",
  "Slow mode": "theta1=10deg&theta2=14.142deg&duration=20",
  Beats: "theta1=0&theta2=20deg&duration=40&m1=10&m2=0.2",
  "Wild but regular": "theta1=0&theta2=120deg&duration=30",
  "Tumbling rods": "theta1=170deg&theta2=175deg&duration=20&model=rods",
  "Wind and drag": "duration=30&drag1=0.3&drag2=0.3&wind-force=5",
  Magnetic: "theta1=60deg&theta2=0&duration=30&charge2=2&bz=3",
  "Driven chaos": withFormula(
    "theta1=0&theta2=0&duration=60&friction1=0.5&friction2=0.3",
    "a = 10; w = 2",
    "torque1 = a*sin(w*t)",
  ),
  Kapitza: withFormula(
    "theta1=170deg&theta2=167deg&l1=0.3&l2=0.3",
    "a = 0.04; w = 150",
    "pivot_ay = -a*w^2*cos(w*t)",
  ),
  Knee: "theta1=80deg&theta2=0&model=rods&min2=-140deg&max2=0&restitution=0.3",
  Sticking: "theta1=70deg&theta2=-25deg&dry1=1.5&dry2=0.8",
  // Ten periods.
  "Periodic orbit": "theta1=50deg&theta2=-1.025483368482&duration=18.6310095468",
  "Coarse RK4": "duration=30&method=rk4&dt=0.02",
};
