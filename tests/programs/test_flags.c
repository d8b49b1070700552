/* What all the programs share: flags as people type them, messages, files and progress. */
#include "shell.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define SIMULATE "dp-simulate --duration 0.5 --interval 0.25 "

static const char *const PROGRAMS[] = {"dp-simulate", "dp-poincare", "dp-lyapunov", "dp-ensemble",
                                       "dp-flipmap"};

TEST(help_lists_every_parameter_and_method) {
    for (size_t i = 0; i < COUNT_OF(PROGRAMS); i++) {
        assert_runs("%s --l1 nonsense --help >help && tr - _ <help", PROGRAMS[i]);
        for (int32_t id = 0; dp_parameter_name(id); id++) {
            char flag[64];
            snprintf(flag, sizeof flag, "__%s ", dp_parameter_name(id));
            assert_contains(printed(), flag);
        }
        assert_contains(printed(), "auto, taylor, rk4, dop853, gauss2, gauss4, gauss8");
    }
}

TEST(each_parameter_flag_follows_the_description_in_the_library) {
    dp_parameter_info info;
    for (int32_t id = 0; dp_describe_parameter(id, &info) == DP_OK; id++) {
        assert_runs("dp-simulate --help");
        assert_contains(printed(), info.help);
        char command[128];
        snprintf(command, sizeof command, "dp-simulate --duration 0.1 --%s %.17g%s", info.name,
                 info.initial, strcmp(info.unit, "rad") == 0 ? "rad" : "");
        assert_same_output(command, "dp-simulate --duration 0.1");
    }
    assert_runs("dp-simulate --help");
    assert_contains(printed(), "m/s^2 [9.80665]");
}

TEST(max_step_bounds_the_steps) {
    assert_same_output("dp-simulate --method rk4 --dt 0.1 --max-step 10ms",
                       "dp-simulate --method rk4 --dt 0.01");
    assert_same_output("dp-simulate --max-step inf", "dp-simulate");
    assert_bad_input("dp-simulate --max-step 0", "--max-step");
    assert_bad_input("dp-simulate --max-step nan", "--max-step");
    assert_bad_input("dp-simulate --max-step 1e-20", "--max-step");
}

TEST(spellings_of_one_value_agree) {
    static const char *const SAME[][2] = {
        {"", "--theta1 120deg --theta2 -30deg"},
        {"", "--theta1=120° --theta2=-30°"},
        {"", "--theta1 '120 deg' --theta2 '−30 °'"},
        {"", "--theta1 120 deg --theta2=–30 DEGREES"},
        {"", "--theta1 ' +120º ' --theta2 -0.5235987755982988rad"},
        {"--omega1 1.5707963267948966", "--omega1 90deg/s"},
        {"--omega2 -1.5707963267948966", "--omega2 -90 °/s"},
        {"--omega2 -.5", "--omega2=−5e-1rad/s"},
        {"--wind-force 2 --wind-angle 3.141592653589793", "--wind_force 2 --wind-angle 180deg"},
        {"--method rk4 --dt 0.125", "--Method=RK4 --dt 125ms"},
        {"--l1 2", "--l1 \"$(printf '2\\r')\""},
        {"--l1 2", "--l1 3 --l1 2"},
        {"--model rods --l1 3 --l2 6 --m1 4", "--l1 3 --l2 6 --m1 4 --c1 1.5 --c2 3 --i1 3 --i2 3"},
        {"--c1 0.25 --l1 3 --l2 6 --m1 4 --model rods",
         "--l1 3 --l2 6 --m1 4 --c1 0.25 --c2 3 --i1 3 --i2 3"},
        {"--c1 1 --l1 2", "--l1 2 --c1 1"},
    };
    for (size_t i = 0; i < COUNT_OF(SAME); i++) {
        char commands[2][256];
        for (int j = 0; j < 2; j++) {
            snprintf(commands[j], sizeof commands[j], SIMULATE "%s", SAME[i][j]);
        }
        assert_same_output(commands[0], commands[1]);
    }
}

TEST(every_program_names_the_bad_flag) {
    static const char *const BAD[][2] = {
        {"--l1 0", "--l1"},
        {"--l1 2 --m2 -1 --gravity 3", ": --m2: "},
        {"--c2 0", "--c2"},
        {"--i1 -1", "--i1"},
        {"--drag1 -0.1", "--drag1"},
        {"--l1 3 --wind-force 1e200", ": --wind-force: "},
        {"--l2 1,5", "--l2: the comma"},
        {"--l2 1.5m", "--l2 takes a number"},
        {"--l2 1.5.2", "--l2"},
        {"--l2 30deg", "--l2"},
        {"--l2 1 2", "after --l2"},
        {"--l2 ''", "--l2"},
        {"--l2=", "--l2"},
        {"--l2", "--l2 needs"},
        {"--l2 --l1 1", "--l2 needs"},
        {"--l2 '1\n2'", "--l2"},
        {"--gravity 1e999", "--gravity"},
        {"--gravity 1e-999", "--gravity"},
        {"--theta1 nan", "--theta1"},
        {"--theta1 deg", "--theta1"},
        {"--theta1 pi/2", "--theta1 takes an angle"},
        {"--theta1 1deg deg", "after --theta1"},
        {"--theta1 −-1", "--theta1"},
        {"--theta1 1 --theta2 1e16", ": --theta2: "},
        {"--omega1 -inf", "--omega1"},
        {"--omega2 1e41", "--omega2"},
        {"--duration inf", "--duration"},
        {"--duration 1e300", "--duration"},
        {"--method euler", "--method takes one of auto, taylor"},
        {"--formulation newtonian", "--formulation"},
        {"--model bricks", "--model"},
        {"--tol 0", "--tol"},
        {"--tol 0.1", "--tol"},
        {"--method rk4 --dt 0", "--dt"},
        {"--method rk4 --dt -0.1", "--dt"},
        {"--method rk4 --dt 1e-15", "--dt"},
        {"--method rk4 --damping-factor 1.5", "--damping-factor"},
        {"--damping-factor 0.99", "drag"},
        {"--colour red", "unknown flag --colour"},
        {"--g=9.81", "did you mean --gravity?"},
        {"-l1 2", "'-l1'"},
        {"—l1 2", "two hyphens"},
        {"--dt 0.1 --theta1 90 --m1 1 --m1 0", "--m1"},
    };
    for (size_t p = 0; p < COUNT_OF(PROGRAMS); p++) {
        /* The parser is shared, so each further program takes a quarter of the cases. */
        for (size_t i = p ? p - 1 : 0; i < COUNT_OF(BAD); i += p ? 4 : 1) {
            char command[256];
            snprintf(command, sizeof command, "%s %s", PROGRAMS[p], BAD[i][0]);
            assert_bad_input(command, BAD[i][1]);
        }
    }
}

TEST(programs_refuse_their_own_bad_flags) {
    static const char *const BAD[][2] = {
        {"dp-simulate --interval 0", "--interval"},
        {"dp-simulate --interval -0.1 --duration -1", "--interval"},
        {"dp-simulate --interval 1e-12", "--interval"},
        {"dp-simulate --duration 1e12", "--duration"},
        {"dp-simulate --stop-at-flip=no", "--stop-at-flip"},
        {"dp-simulate --svg --stop-at-flip", "--svg"},
        {"dp-simulate --svg -", "--svg"},
        {"dp-simulate --members 3", "--members"},
        {"dp-poincare --energy -30", "--energy"},
        {"dp-poincare --orbits 0", "--orbits"},
        {"dp-lyapunov --duration 0", "--duration"},
        {"dp-lyapunov --duration -5", "--duration"},
        {"dp-lyapunov --method rk4 --damping-factor 0.9", "--damping-factor"},
        {"dp-ensemble --members 0", "--members"},
        {"dp-ensemble --members -3", "--members"},
        {"dp-ensemble --members 2.5", "--members"},
        {"dp-ensemble --members 10,000", "--members"},
        {"dp-ensemble --members 99999999999999999999", "--members"},
        {"dp-ensemble --spread 1e14", "--spread"},
        {"dp-ensemble --threads 0", "--threads"},
        {"dp-flipmap --threads 100000", "--threads"},
        {"dp-flipmap --size 1000000", "--size"},
        {"dp-flipmap --size 64x64", "--size"},
        {"dp-flipmap --duration 0", "--duration"},
        /* These runs would take days, so the file must be checked first. */
        {"dp-simulate --duration 1e10 --interval 1e9 --svg missing/a.svg", "--svg: cannot write"},
        {"dp-poincare --duration 1e10 --svg .", "--svg: cannot write"},
        {"dp-flipmap --duration 1e6 --size 9000 --out missing/a.png", "--out: cannot write"},
    };
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        assert_bad_input(BAD[i][0], BAD[i][1]);
    }
}

TEST(doubtful_flags_get_a_note) {
    static const char *const NOTED[][2] = {
        {SIMULATE "--dt 0.1", "--dt has no effect"},
        {SIMULATE "--method dop853 --dt 0.1", "--dt has no effect"},
        {SIMULATE "--method gauss4 --tol 1e-9", "--tol has no effect"},
        {SIMULATE "--formulation hamiltonian", "--formulation has no effect"},
        {SIMULATE "--m1 2 --m1 3", "--m1 is given more than once"},
        {SIMULATE "--theta1 90", "90deg"},
        {"dp-lyapunov --method rk4", "--method has no effect"},
        {"dp-poincare --energy 0 --orbits 1 --duration 1 --omega2 1", "--omega2 has no effect"},
        {"dp-ensemble --members 2 --spread 1e-20", "--spread"},
        {"dp-flipmap --size 2 --theta1 1 --out a.ppm", "--theta1 has no effect"},
        {"dp-flipmap --size 2 --out a.jpg", "despite its name"},
    };
    for (size_t i = 0; i < COUNT_OF(NOTED); i++) {
        assert_runs("%s", NOTED[i][0]);
        assert_contains(messages(), NOTED[i][1]);
    }
    assert_runs(SIMULATE "--theta1 90deg --theta2 3 --tol 1e-9 && " SIMULATE
                         "--method rk4 --dt 0.002 --formulation hamiltonian");
    assert_string_equal(messages(), "");
}

/* A limit on the size of files stands in for a full disk. */
#define FULL_DISK "trap '' XFSZ; ulimit -f 2; "

TEST(a_failed_write_is_an_error) {
    static const char *const LONG_OUTPUT[] = {"dp-simulate", "dp-simulate --duration 0.1",
                                              "dp-poincare --duration 500",
                                              "dp-ensemble --duration 0.1"};
    for (size_t i = 0; i < COUNT_OF(LONG_OUTPUT); i++) {
        check_exit(shell(FULL_DISK "%s", LONG_OUTPUT[i]), 1);
        assert_contains(messages(), "cannot write to standard output");
    }
}

TEST(a_failed_run_keeps_the_older_file) {
    static const char *const FAILING[] = {
        FULL_DISK "dp-simulate --interval 10 --svg",
        FULL_DISK "dp-poincare --svg",
        FULL_DISK "dp-flipmap --size 64 --duration 3 --tol 1e-6 --out",
        "dp-simulate --omega1 1e15 --crawl-limit 1000 --svg",
        "dp-flipmap --size 2000 --drag1 1e9 --crawl-limit 1000 --out",
        "dp-flipmap --l1 0 --out",
    };
    assert_runs("mkdir kept && echo older >kept/picture");
    for (size_t i = 0; i < COUNT_OF(FAILING); i++) {
        assert_in_range(shell("%s kept/picture", FAILING[i]), 1, 2);
        assert_int_equal(occurrences(messages(), "\n"), 1);
        assert_runs("ls kept && cat kept/picture");
        assert_string_equal(printed(), "picture\nolder\n");
    }
}

TEST(links_pipes_and_permissions_survive) {
    assert_runs("echo older >target && ln -s target link && " SIMULATE "--svg link");
    assert_runs("test -h link && grep -q '</svg>' target");
    assert_runs("chmod 600 target && " SIMULATE "--svg target >csv && ls -l target");
    assert_contains(printed(), "-rw-------");
    assert_runs("mkfifo pipe && { cat pipe >copy & " SIMULATE "--svg pipe; wait; }");
    assert_runs("test -p pipe && cmp copy target");
}

TEST(progress_shows_on_a_terminal_only) {
    static const char *const LONG_RUNS[] = {"dp-simulate --interval 5", "dp-poincare",
                                            "dp-lyapunov --duration 3000",
                                            "dp-ensemble --members 100 --duration 1",
                                            "dp-flipmap --size 48 --duration 0.5 --out a.ppm"};
    for (size_t i = 0; i < COUNT_OF(LONG_RUNS); i++) {
        const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
        assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
        const int held_open = open(ptsname(terminal), O_RDWR | O_NOCTTY);
        assert_runs("{ %s && echo end >&2; } 2>%s", LONG_RUNS[i], ptsname(terminal));
        char shown[4096] = "";
        assert_true(read(terminal, shown, sizeof shown - 1) > 0);
        close(held_open);
        close(terminal);
        assert_contains(shown, "%");

        assert_runs("%s", LONG_RUNS[i]);
        assert_null(strchr(messages(), '\r'));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_lists_every_parameter_and_method),
        cmocka_unit_test(each_parameter_flag_follows_the_description_in_the_library),
        cmocka_unit_test(max_step_bounds_the_steps),
        cmocka_unit_test(spellings_of_one_value_agree),
        cmocka_unit_test(every_program_names_the_bad_flag),
        cmocka_unit_test(programs_refuse_their_own_bad_flags),
        cmocka_unit_test(doubtful_flags_get_a_note),
        cmocka_unit_test(a_failed_write_is_an_error),
        cmocka_unit_test(a_failed_run_keeps_the_older_file),
        cmocka_unit_test(links_pipes_and_permissions_survive),
        cmocka_unit_test(progress_shows_on_a_terminal_only),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
