function withFormula(query: string, ...lines: string[]): string {
  return `${query}&${new URLSearchParams({ formula: lines.join("\n") })}`;
}

/** The presets by group. Each is a link, so it can also be opened in a tab or copied. */
export const PRESETS: Record<string, Record<string, string>> = {
  Swings: {
    Classic: "",
    "Slow mode": "theta1=10deg&theta2=14.142deg&duration=20",
    Beats: "theta1=0&theta2=20deg&duration=40&m1=10&m2=0.2",
    "Wild but regular": "theta1=0&theta2=120deg&duration=30",
    "Tumbling rods": "theta1=170deg&theta2=175deg&duration=20&model=rods",
    // Ten periods.
    "Periodic orbit": "theta1=50deg&theta2=-1.025483368482&duration=18.6310095468",
    "Coarse RK4": "duration=30&method=rk4&dt=0.02",
  },
  Forces: {
    "Wind and drag": "duration=30&drag1=0.3&drag2=0.3&wind-force=5",
    Magnetic: "theta1=60deg&theta2=0&duration=30&charge2=2&bz=3",
    "Two magnets": `${withFormula(
      "theta1=30deg&theta2=-10deg&duration=30",
      "k = 0.6",
      "left_x = -0.8; left_y = -2.3",
      "right_x = 0.8; right_y = -2.3",
      "a = hypot(tip_x - left_x, tip_y - left_y)",
      "b = hypot(tip_x - right_x, tip_y - right_y)",
      "potential = -k/a^2 - k/b^2",
    )}&v=2`,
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
  },
  Joints: {
    Knee: "theta1=80deg&theta2=0&model=rods&min2=-140deg&max2=0&restitution=0.3",
    Sticking: "theta1=70deg&theta2=-25deg&dry1=1.5&dry2=0.8",
    // The sum of the error takes up the weight that the spring of the controller leaves.
    Servo: withFormula(
      "theta1=0&theta2=0&friction2=2",
      "aim = 1; error = aim - theta1",
      "sum' = error",
      "torque1 = 40*error + 30*sum - 12*omega1",
    ),
  },
  Cart: {
    "Free cart": "duration=20&cart-mass=1.5",
    // The gains are those of an LQR.
    Balancing: withFormula(
      "theta1=177deg&theta2=179deg&duration=15&model=rods&l1=0.6&l2=0.6&m1=0.5&m2=0.5&cart-mass=2&cart-min=-3&cart-max=3",
      "aim = 0",
      "lean = 312.5*(theta1 - pi) - 400.4*(theta2 - pi)",
      "fall = 3.8*omega1 - 56.8*omega2",
      "stray = 10*(cart_x - aim) + 15.8*cart_v",
      "cart_force = -lean - fall - stray",
    ),
  },
};
