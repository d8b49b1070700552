/* A formula as a tape: a list of nodes, each an operation on earlier ones.
 *
 * Running a tape fills a pool of numbers. A node whose Taylor series is needed has a row there; any
 * other has one slot. A second pool of the same layout holds variations. */
#ifndef DPI_FORMULA_TAPE_H
#define DPI_FORMULA_TAPE_H

#include <dpend/formula.h>

#include <stdbool.h>

enum {
    DPI_MAX_NODES = 576,
    DPI_MAX_SWITCHES = 128,
    DPI_MAX_POOL = 4096, /* Slots. Two pools of doubles must fit on a small thread's stack. */
    DPI_SPARE_SLOTS = 2, /* After a row: its instruction's constants, and later a trial value. */
    DPI_MAX_NAME = 32,   /* Bytes, with the terminator. */
    DPI_ENDLESS = 64     /* The degree of a series that is no polynomial. */
};

/* The first nodes of every tape. */
enum { DPI_ZERO, DPI_ONE, DPI_MINUS_ONE };

/* The series that the rigid body's kernel has anyway. */
typedef enum {
    DPI_TIME,
    DPI_THETA1,
    DPI_THETA2,
    DPI_OMEGA1,
    DPI_OMEGA2,
    DPI_SIN1,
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
    DPI_NUMBER,
    DPI_PARAMETER, /* `number` is its slot. */
    DPI_INPUT,
    DPI_ADD,
    DPI_SUBTRACT,
    DPI_MULTIPLY,
    DPI_DIVIDE,
    DPI_SIGN, /* A switch: it keeps its value until the step ends, where `a` changes sign. */
    DPI_PICK, /* `a` if the switch `g` is positive, else `b`. */
    /* Functions of `a` whose derivative is `number` times the node `g`, which may come later. */
    DPI_SIN,
    DPI_COS,
    DPI_EXP,
    DPI_TANH,
    DPI_POWER,   /* To the exponent `b`... */
    DPI_ANGLE,   /* ...and atan2(a, b), in the upper half-plane. */
    DPI_PARTIAL, /* Zero at the step's start: what a function owes to its second argument. */
    /* Functions whose derivative is `number` over `g`. */
    DPI_LOG,
    DPI_ATAN,
    DPI_SQRT
} dpi_operation;

/* How a node gets its orders above 0. */
typedef enum {
    DPI_GIVEN,
    DPI_LINEAR,     /* The sum of `a` and `b`, each times its constant factor and its number. */
    DPI_OSCILLATOR, /* A sine or cosine, with the slope `b`, of an `a` that is linear in time. */
    DPI_PICKED,
    DPI_PRODUCT,
    DPI_SQUARE,
    DPI_QUOTIENT, /* Of `a` times its number, which is 0 for a constant, and `b`. */
    DPI_CHAIN,
    DPI_CHAIN_OVER
} dpi_recurrence;

enum {
    DPI_INNER = 1,     /* Part of a derivative. It may be singular where the formula is not. */
    DPI_SATURATES = 2, /* An exponential in a logistic function, which survives its overflow. */
    DPI_POLE = 4       /* A switch that only watches a denominator. */
};

typedef struct {
    double number;
    uint16_t a; /* Operands: indices of nodes while the tape is built, then places in the pool. */
    uint16_t b;
    uint16_t g;
    uint16_t at;       /* Its own place in the pool. */
    uint16_t position; /* In the text. */
    uint8_t operation;
    uint8_t flags;
    uint8_t input;  /* A dpi_input, or DPI_INPUT_COUNT if the tape computes it. */
    uint8_t degree; /* As a polynomial within a step; 0 for a constant. */
    uint8_t a_degree;
    uint8_t b_degree;
    bool aside;  /* The torques' parts do not need it, so it has a value but no series. */
    bool varies; /* Within a step. It is known before `degree` is. */
} dpi_node;

/* One varying node's work on an order above 0, kept small for the innermost loop. */
typedef struct {
    uint16_t at;
    uint16_t a;
    uint16_t b;
    uint8_t recurrence;
    uint8_t input; /* For DPI_GIVEN. */
    bool divides;  /* By the first factor. */
    uint16_t factor[2];
    float number[2];
} dpi_instruction;

typedef enum {
    DPI_Q1, /* The generalised torques, which include all the rest. */
    DPI_Q2,
    DPI_FX1, /* The total force on each link. */
    DPI_FX2,
    DPI_FY1,
    DPI_FY2,
    /* Q_i = pure_i + moment_x_i cos(theta_i) + moment_y_i sin(theta_i). Only these parts have
     * series, since the rigid body's kernel can put them together for both links at once. */
    DPI_PURE1,
    DPI_PURE2,
    DPI_MOMENT_X1,
    DPI_MOMENT_X2,
    DPI_MOMENT_Y1,
    DPI_MOMENT_Y2,
    DPI_OUTPUT_COUNT
} dpi_output;

typedef struct {
    int32_t node_count;
    /* The instructions come in three runs: those that need only the clock, the inputs, the rest. */
    int32_t clock_end;
    int32_t given_end;
    int32_t instruction_count;
    int32_t watched_count;
    int32_t pool_size;
    int32_t order; /* The highest that the rows hold. */
    bool timed;    /* It reads t. */
    bool switches; /* It has a kink, a jump, a root or a pole. */
    bool jumps;
    bool sparse;                       /* High powers may hide from the series' last orders. */
    uint16_t output[DPI_OUTPUT_COUNT]; /* Nodes. */
    uint16_t watched[DPI_MAX_NODES];   /* The nodes that can end a step or limit its length. */
    dpi_node node[DPI_MAX_NODES];
    dpi_instruction instruction[DPI_MAX_NODES];
} dpi_tape;

typedef struct {
    bool is_empty; /* It has no statement. */
    int32_t parameter_count;
    char name[DP_MAX_FORMULA_PARAMETERS][DPI_MAX_NAME];
    double initial[DP_MAX_FORMULA_PARAMETERS];
    char text[DP_MAX_FORMULA_LENGTH + 1];
    dpi_tape tape;
} dpi_formula;

/* parse.c. The formula's parameters take the slots that follow the built-in ones. */
dp_status dpi_compile_formula(const char *text, dpi_formula *formula, char *message);

/* layout.c: copies only the parts that are in use. */
void dpi_copy_formula(dpi_formula *to, const dpi_formula *from);

/* Explains why a node has no finite value at time `t`, or passes a pole there. */
dp_status dpi_explain_fault(const dpi_formula *formula, int node, double t, char *message);

#endif
