/* Systems and snapshots that the tests, the fixtures and the fuzzer share. It needs no cmocka. */
#ifndef GAME_SCENES_H
#define GAME_SCENES_H

#include <dpend/dpend.h>

#include <stdbool.h>

enum { SNAPSHOT_CAPACITY = 4096 };

typedef struct {
    size_t size;
    uint8_t bytes[SNAPSHOT_CAPACITY];
} snapshot;

/* Aborts if the library refuses. */
void must(dp_status status);

snapshot snapshot_of(const dp_system *system);
bool same_snapshots(const snapshot *a, const snapshot *b);

/* Rewrites the length and the checksum to suit the other bytes, as docs/embedding.md lays them out.
 */
void seal(snapshot *forged);

/* A spring at the elbow. */
int32_t elbow_spring(double t, const dp_state *state, dp_load *load, void *user);

/* Zero when link 1 turns round. */
int32_t upper_rate(double t, const dp_state *state, double *value, void *user);

/* Heun's method under any DP_CONTROL_*. It reuses a slope, so it depends on its workspace. */
dp_status use_heun(dp_system *system, int32_t control);

/* Code that a scene needs. A custom integrator is HEUN times 1 + its DP_CONTROL_*. */
enum { NO_CODE = 0, SPRING = 1, TURNING = 2, HEUN = 4, CODE_COMBINATIONS = 16 };

dp_system *new_system_with_code(unsigned code);

/* The model of every scene, by parameter id, with no default among them, and the start. */
extern const double SCENE_MODEL[DP_PIVOT_AY + 1];
extern const dp_state SCENE_START;

/* A run with the ledger and events on, which has reached time `t`. `method` may be NULL. */
dp_system *new_scene(const char *method, unsigned code, double t);

/* A run under a formula, a spring and contact, with a contact event, which has reached time `t`. */
dp_system *new_loaded_scene(const char *method, double t);

/* Runs with what release 1.2 added to snapshots: a cart that has hit the end of its rail, with a
 * formula's states; and a potential on a pivot that has just been jolted. */
dp_system *new_cart_scene(const char *method, double t);
dp_system *new_carried_scene(const char *method, double t);

#endif
