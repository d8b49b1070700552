// The same from C++, with a smart pointer and a lambda as a callback.
#include <dpend/dpend.h>

#include <cstdio>
#include <memory>

int main() {
    dp_system *created = nullptr;
    if (dp_create(nullptr, &created, 0, nullptr) != DP_OK) {
        return 1;
    }
    const std::unique_ptr<dp_system, decltype(&dp_destroy)> system(created, dp_destroy);

    int flips = 0;
    const auto count_flip = [](const dp_hit *, void *count) -> int32_t {
        ++*static_cast<int *>(count);
        return 0;
    };
    dp_state state{};
    if (dp_add_flip_event(system.get(), DP_EITHER, DP_CONTINUE, nullptr) != DP_OK ||
        dp_set_listener(system.get(), count_flip, &flips) != DP_OK ||
        dp_advance_to(system.get(), 10) != DP_OK || dp_get_state(system.get(), &state) != DP_OK) {
        return 1;
    }
    std::printf("%.17g\n", state.theta1);
    return flips > 0 ? 0 : 1;
}
