/* A formula as a tape: a list of nodes, each an operation on earlier ones, and the instructions
 * that extend their Taylor series by an order.
 *
 * Running a tape fills a pool of numbers. Slot n holds the value of node n at the start of a step.
 * A node whose series is needed has a row further on, in which slot `row + n` holds order n > 0. */
#ifndef DPI_FORMULA_TAPE_H
#define DPI_FORMULA_TAPE_H

#include "math/state.h"

#include <dpend/formula.h>
#include <stdbool.h>

enum {
    DPI_MAX_NODES = 3584,         /* With those of the series and of the variation... */
    DPI_MAX_WRITTEN_NODES = 1536, /* ...and without them. */
    DPI_MAX_NUMBERS = 768,
    DPI_MAX_ROWS = 1536,
    DPI_MAX_SWITCHES = 128,
    /* Slots. A pool of doubles must fit on a thread's stack of 128 KiB. */
    DPI_MAX_POOL = 8192,
    DPI_MAX_VARIED_POOL = 10240,
    DPI_MAX_NAME = 32 /* Bytes, with the terminator. */
};

/* The first nodes of every tape. DPI_ORDER is n while order n is worked out. */
enum { DPI_ZERO, DPI_ONE, DPI_MINUS_ONE, DPI_ORDER, DPI_FIXED_NODES };

/* The series that the kernels have anyway. */
typedef enum {
    DPI_TIME,
    DPI_THETA1,
    DPI_THETA2,
    DPI_OMEGA1,
    DPI_OMEGA2,
    DPI_EXTRA_INPUT, /* The rest of the row. */
    DPI_SIN1 = DPI_EXTRA_INPUT + DPI_MOST_EXTRA,
    DPI_SIN2,
    DPI_COS1,
    DPI_COS2,
    DPI_SIN_RATE1,
    DPI_SIN_RATE2,
    DPI_COS_RATE1,
    DPI_COS_RATE2,
    DPI_INPUT_COUNT
} dpi_input;

typedef enum {
    /* Leaves. Their `b` is the index of a number, a parameter's slot or a dpi_input. */
    DPI_NUMBER,
    DPI_PARAMETER,
    DPI_INPUT,
    DPI_ADD,
    DPI_SUBTRACT,
    DPI_MULTIPLY,
    DPI_DIVIDE,
    DPI_POWER, /* Its exponent `b` is constant within a step. */
    DPI_SIN,   /* Its `b` is the cosine of the same angle, and the other way round. */
    DPI_COS,
    DPI_EXP,
    DPI_LOG,
    DPI_SQRT,
    DPI_TANH,
    DPI_ATAN,
    /* Switches. One keeps its value through a step, which ends where the value would change. */
    DPI_SIGN,
    DPI_FLOOR,
    DPI_POSITIVE, /* 1 if `a` is above 0, else 0. */
    DPI_RATE      /* x d/dx of `a`. It has a series and no value. */
} dpi_operation;

/* A node's flags. */
enum {
    DPI_VARIES = 1,    /* Within a step. */
    DPI_FROZEN = 2,    /* It keeps its value through a step, whatever its operands do. */
    DPI_LENIENT = 4,   /* Part of a slope, which is 0 where it is singular. */
    DPI_VARIATION = 8, /* It is proportional to the variation; a leaf is that of its namesake. */
    DPI_CHECKED = 16,  /* The rule of trust follows it. */
    DPI_OWN_ROW = 32,  /* Without this, its row differs from its series by a factor. */
    DPI_TORQUE =
        64, /* It is a part of the forces or rates that drive the state, or of their variation. */
    DPI_RANGED = 128 /* Some operation that is not linear needs its range. */
};

typedef struct {
    uint16_t a; /* Operands, as indices of nodes. */
    uint16_t b;
    uint16_t row;
    uint16_t range;     /* Which of the pool's ranges it has, if it is checked. */
    uint16_t variation; /* The node that is its variation, or DPI_ZERO. */
    uint16_t position;  /* In the text. */
    uint8_t operation;
    uint8_t flags;
    uint8_t input;    /* A dpi_input, or DPI_INPUT_COUNT if the tape computes it. */
    uint8_t function; /* One more than the index of the function that it is a part of, or 0. */
} dpi_node;

/* A slot of the pool, in bytes of a pool of doubles. An address can scale that to any width. */
typedef uint32_t dpi_place;

/* Past order 0, every node is linear in the newest order of its operands:
 *
 *   y[n] = ca a[n] + cb b[n] + cm w (p[1] q[n - 1] + ... + p[n - 1] q[1])
 *
 * The factors are values of nodes, and w is 1, or 1 / n for a function. The sum needs nothing of
 * order n, so all sums are worked out first, and wait in y[n]. */
typedef struct {
    dpi_place y;
    dpi_place sum; /* `y` if there is one, else the row of zeros. */
    dpi_place a;
    dpi_place ca;
    dpi_place b;
    dpi_place cb;
} dpi_instruction;

typedef struct {
    dpi_place y;
    dpi_place p;
    dpi_place q;
    dpi_place cm;
    uint32_t per_order; /* 1 if w is 1 / n. */
} dpi_sum;

/* A run of instructions and their sums, by their indices. */
typedef struct {
    int32_t first;
    int32_t end;
    int32_t first_sum;
    int32_t sum_end;
} dpi_program;

typedef enum {
    DPI_Q1, /* The generalised torques, which include all forces. */
    DPI_Q2,
    /* One for each extra state: the rate of a formula's own, or for cart_v the total force on the
     * cart. With the torques, these are the formula's *drives*. */
    DPI_EXTRA_RATE,
    /* Q_i = pure_i + moment_x_i cos(theta_i) + moment_y_i sin(theta_i). The rigid body's kernel
     * turns the moments, for both links at once. A varied tape has all of Q_i in its pure part. */
    DPI_PURE1 = DPI_EXTRA_RATE + DPI_MOST_EXTRA,
    DPI_PURE2,
    DPI_MOMENT_X1,
    DPI_MOMENT_X2,
    DPI_MOMENT_Y1,
    DPI_MOMENT_Y2,
    /* The rest have a value and no series. */
    DPI_FX1, /* The total force on each link, without the potential's. */
    DPI_FX2,
    DPI_FY1,
    DPI_FY2,
    DPI_POTENTIAL,
    DPI_PULL1, /* The potential's share of Q_i. */
    DPI_PULL2,
    DPI_PULL_CART,
    DPI_OUTPUT_COUNT
} dpi_output;

/* The slots of a range in the pool: see formula/trust_lanes.h. */
enum { DPI_RANGE_SLOTS = 5 };

typedef struct {
    const dpi_node *node;
    const double *number;
    const dpi_instruction *instruction;
    const dpi_sum *sum;

    /* The nodes come in five runs, which end here: leaves, what the text says, what its series
     * need, and then the leaves and the rest of the variation. */
    int32_t leaf_end;
    int32_t written_end;
    int32_t motion_end;
    int32_t varied_leaf_end;
    int32_t node_count; /* 0 if the tape found no room. */

    /* The instructions begin with the sines of time, whose `sum` is the node, `ca` the first
     * derivative and `cb` the frequency. Then come those that need only the clock. */
    int32_t oscillator_end;
    int32_t clock_end;
    dpi_program motion;
    dpi_program variation;

    /* Where the series of the inputs go, and of the variation's. Those that the tape does not read
     * go to a row that nothing reads. */
    dpi_place input_row[2][DPI_INPUT_COUNT];

    int32_t zero_row;
    int32_t ranges; /* Where they begin in the pool. */
    int32_t spare;  /* The same for a second set of the motion's values, in a varied tape. */
    int32_t pool_size;
    int32_t extra;   /* The number of extra states. */
    int32_t order;   /* The highest that a step can take. Its forces need one fewer. */
    bool is_checked; /* A series that is linear in sines of time and in the state hides nothing. */
    bool follows_motion; /* Some series needs more than the clock. */
    bool switches;
    bool is_timed;                     /* It reads t. */
    uint16_t output[DPI_OUTPUT_COUNT]; /* Nodes. */
    uint16_t
        factor[DPI_FX1]; /* The nodes by which the rows of those with a series are multiplied. */
} dpi_tape;

/* What the two tapes of a formula point into. */
typedef struct {
    double number[DPI_MAX_NUMBERS];
    dpi_node node[DPI_MAX_NODES + DPI_MAX_WRITTEN_NODES];
    dpi_instruction instruction[DPI_MAX_ROWS];
    dpi_sum sum[DPI_MAX_ROWS];
} dpi_tape_room;

typedef struct {
    bool is_empty; /* It has no statement. */
    bool jumps;    /* A force may jump, and not only kink. */
    bool has_potential;
    bool only_potential; /* It has no other force. */
    bool needs_cart;     /* It names the cart's states or force. */
    bool pulls_cart;     /* Its potential depends on cart_x. */
    int32_t number_count;
    int32_t parameter_count;
    int32_t state_count;
    char state_name[DP_MAX_FORMULA_STATES][DPI_MAX_NAME];
    double state_start[DP_MAX_FORMULA_STATES];
    dpi_tape tape;
    dpi_tape varied; /* The same with its variation. */
    char name[DP_MAX_FORMULA_PARAMETERS][DPI_MAX_NAME];
    double initial[DP_MAX_FORMULA_PARAMETERS];
    char text[DP_MAX_FORMULA_LENGTH + 1];
} dpi_formula;

typedef struct {
    dpi_formula formula;
    dpi_tape_room room;
} dpi_stored_formula;

/* parse.c. The formula's parameters take the slots that follow the built-in ones. With `room` NULL
 * it finds all facts about the formula, but its tapes cannot be run. A failure leaves the room as
 * it was. The tapes serve only models with a cart, or only those without. */
dp_status dpi_compile_formula(const char *text, bool has_cart, dpi_formula *formula,
                              dpi_tape_room *room, dp_failure *failure);

/* The same again, from the formula's own text. A failure leaves the formula as it was too. */
dp_status dpi_recompile_formula(bool has_cart, dpi_formula *formula, dpi_tape_room *room,
                                dp_failure *failure);

/* spelling.c. For a text that version 1.1 stored: renames the words that the language has gained
 * since, and names that would now be taken for them, to others of the same length. */
void dpi_rename_later_words(char *text);

/* Whether a text has any such word, or a state. */
bool dpi_has_later_words(const char *text);

/* tape.c: copies only the parts that are in use. */
void dpi_copy_formula(dpi_stored_formula *to, const dpi_formula *from);

/* Explains why a node of `tape` has no finite value at time `t`, or passes a pole there. A node of
 * the variation, or minus one of the motion, is where a derivative does not exist. */
dp_status dpi_explain_fault(const dpi_formula *formula, const dpi_tape *tape, int node, double t,
                            dp_failure *failure);

/* Adds the line and column of `position` to a failure. */
dp_status dpi_locate_failure(const char *text, int position, dp_failure *failure);

/* period.c: the shortest time after which the forces repeat. 0 if they do not depend on time, and
 * NaN if the tape shows no period. `value` holds the values of the nodes at any state. */
double dpi_drive_period(const dpi_tape *tape, const double *value);

static inline bool dpi_is_sinusoid(int operation) {
    return operation == DPI_SIN || operation == DPI_COS;
}

/* Of an operation. A function has none, and gives DPI_ZERO. */
static inline int dpi_second_operand(const dpi_node *node) {
    return node->operation < DPI_SIN ? node->b : DPI_ZERO;
}

static inline bool dpi_is_switch(const dpi_node *node) {
    return node->operation >= DPI_SIGN && node->operation <= DPI_POSITIVE &&
           !(node->flags & DPI_FROZEN);
}

/* The functions whose failures have words of their own, by their place in the language's list. */
enum { DPI_TAN_FUNCTION = 3, DPI_ASIN_FUNCTION, DPI_ACOS_FUNCTION };

#endif
