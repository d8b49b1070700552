#include "loops.h"

#include <algorithm>
#include <array>
#include <boost/numeric/odeint.hpp>

namespace odeint = boost::numeric::odeint;
using state = std::array<double, 4>;

template <class Stepper>
static int integrate(Stepper stepper, bool hamiltonian, double duration, double y[4]) {
    state x = {y[0], y[1], y[2], y[3]};
    const auto derivative = [hamiltonian](const state &at, state &slope, double /*t*/) {
        if (hamiltonian) {
            hamiltonian_derivative(at.data(), slope.data());
        } else {
            lagrangian_derivative(at.data(), slope.data());
        }
    };
    odeint::integrate_adaptive(stepper, derivative, x, 0.0, duration, 1e-2);
    std::copy(x.begin(), x.end(), y);
    return 0;
}

int bench_boost_fehlberg(int hamiltonian, double tolerance, double duration, double y[4]) {
    using fehlberg = odeint::runge_kutta_fehlberg78<state>;
    return integrate(odeint::make_controlled<fehlberg>(tolerance, tolerance), hamiltonian != 0,
                     duration, y);
}

int bench_boost_bulirsch(int hamiltonian, double tolerance, double duration, double y[4]) {
    return integrate(odeint::bulirsch_stoer<state>(tolerance, tolerance), hamiltonian != 0,
                     duration, y);
}
