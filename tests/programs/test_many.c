/* dp-ensemble and dp-flipmap. */
#include "shell.h"

#include <stdlib.h>

#ifdef HAVE_LIBPNG
#include <png.h>
#endif

TEST(member_zero_matches_the_reference_trajectories) {
    table reference;
    table_open(&reference, NULL, "trajectories.csv");
    while (table_next(&reference)) {
        assert_runs("dp-ensemble --members 1 %s --duration %s", flags_of(&reference),
                    table_text(&reference, "t"));
        assert_states_close(table_state(last_row()), table_state(&reference),
                            table_number(&reference, "tol_theta"),
                            table_number(&reference, "tol_omega"));
    }
}

TEST(each_member_has_the_bits_of_its_run_alone) {
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        assert_runs("dp-ensemble --members 37 --spread -0.01 --theta1 2 --duration 2 --dt 0.01 "
                    "--method %s",
                    METHODS[i]);
        assert_memory_equal(printed(), "member,theta1,theta2,omega1,omega2\n", 35);
        table rows;
        open_printed(&rows);
        for (int k = 0; table_next(&rows); k++) {
            dp_system *alone = new_system_with(METHODS[i]);
            assert_ok(dp_set_option(alone, DP_OPTION_DT, 0.01));
            start_from(alone, (dp_state){2 + k * -0.01, -30 * (PI / 180), 0, 0});
            assert_close(table_number(&rows, "member"), k, 0);
            assert_same_state(table_state(&rows), state_after(alone, 2));
            dp_destroy(alone);
        }
        assert_int_equal(rows.rows_read, 37);
    }
}

TEST(the_thread_count_changes_nothing) {
    assert_same_output("dp-ensemble --members 301 --threads 1", "dp-ensemble --members 301");
    /* With this many threads the slices are small, and fill several batches. */
    assert_same_output("dp-ensemble --members 1e4 --duration 0.01 --threads 1",
                       "dp-ensemble --members 10000 --duration 0.01 --threads 90");
    assert_runs("dp-flipmap --size 65 --duration 2 --threads 1 --out a && "
                "dp-flipmap --size 65 --duration 2 --threads 3 --out b && cmp a b");
}

TEST(a_failed_member_is_nan_and_spoils_no_other) {
    /* The step is far too long for a swing, but member 0 hangs at rest. */
    check_exit(shell("dp-ensemble --members 2 --theta1 0 --theta2 0 --spread 2 --method gauss4 "
                     "--dt 5"),
               1);
    assert_contains(printed(), "\n0,0,0,0,0\n1,nan,nan,nan,nan\n");
    assert_contains(messages(), "1 of 2 members failed");
    assert_contains(messages(), "dt");
}

TEST(numerical_energy_error_earns_one_warning_and_real_work_none) {
    static const char *const MANY[] = {"dp-ensemble --members 40", "dp-flipmap --size 12 --out a"};
    static const struct {
        const char *flags;
        size_t warnings;
    } RUNS[] = {
        {"--method rk4 --dt 0.2 --duration 0.6", 1},
        {"--method rk4 --dt 0.1 --duration -1", 1},
        {"--method rk4 --dt 0.1 --duration 2 --drag1 0.01 --torque1 0.1", 1},
        {"", 0},
        {"--method rk4 --duration 2", 0},
        {"--method rk4 --duration 2 --drag1 1 --torque2 3", 0},
        {"--method dop853 --duration 2 --wind-force 2", 0},
    };
    for (size_t i = 0; i < COUNT_OF(MANY); i++) {
        for (size_t k = 0; k < COUNT_OF(RUNS); k++) {
            assert_runs("%s %s", MANY[i], RUNS[k].flags);
            assert_int_equal(occurrences(messages(), "warning: the numerical energy error"),
                             RUNS[k].warnings);
        }
    }
    /* Member 0 hangs at rest, and has no error. */
    assert_runs(
        "dp-ensemble --members 99 --theta1 0 --theta2 0 --spread 0.02 --method rk4 --dt 0.07");
    assert_contains(messages(), "warning");
}

enum { SIZE = 24, PIXELS = SIZE * SIZE };
static const char PPM_HEADER[] = "P6\n24 24\n255\n";

static void read_ppm(const char *name, unsigned char rgb[PIXELS][3]) {
    size_t size = 0;
    char *bytes = read_file(name, &size);
    assert_int_equal(size, strlen(PPM_HEADER) + (size_t)3 * PIXELS);
    assert_memory_equal(bytes, PPM_HEADER, strlen(PPM_HEADER));
    memcpy(rgb, bytes + strlen(PPM_HEADER), (size_t)3 * PIXELS);
    free(bytes);
}

static double lightness(const unsigned char rgb[3]) {
    return 0.3 * rgb[0] + 0.59 * rgb[1] + 0.11 * rgb[2];
}

static dp_state start_at(int pixel, double omega1) {
    const int row = pixel / SIZE;
    return (dp_state){PI * (2 * (pixel % SIZE) + 1 - SIZE) / SIZE, PI * (SIZE - 2 * row - 1) / SIZE,
                      omega1, 0};
}

TEST(black_is_where_equal_rods_lack_the_energy) {
    unsigned char rgb[PIXELS][3];
    assert_runs("dp-flipmap --model rods --size %d --duration 1 --out a.ppm", SIZE);
    assert_string_equal(printed(), "");
    read_ppm("a.ppm", rgb);
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        const dp_state start = start_at(pixel, 0);
        assert_int_equal(lightness(rgb[pixel]) < 10, 3 * cos(start.theta1) + cos(start.theta2) > 2);
    }
}

/* The start rate breaks the map's symmetry, so this also pins down which way the axes run. */
TEST(pixels_darken_with_the_flip_time_of_their_replay) {
    unsigned char rgb[PIXELS][3];
    double times[PIXELS];
    assert_runs("dp-flipmap --size %d --duration 4 --omega1 2 --out a.ppm", SIZE);
    read_ppm("a.ppm", rgb);
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        dp_system *replay = new_system();
        start_from(replay, start_at(pixel, 2));
        assert_ok(dp_add_flip_event(replay, DP_EITHER, DP_STOP, NULL));
        const bool flipped = dp_advance_to(replay, 4) == DP_STOPPED_AT_EVENT;
        times[pixel] = time_now(replay);
        dp_destroy(replay);
        assert_int_equal(lightness(rgb[pixel]) > 30, flipped);
    }
    for (int a = 0; a < PIXELS; a++) {
        for (int b = 0; b < PIXELS; b++) {
            if (times[b] > 0.3 && times[b] > 1.2 * times[a]) {
                assert_true(lightness(rgb[a]) > lightness(rgb[b]));
            }
        }
    }
}

TEST(png_holds_the_same_pixels) {
#ifdef HAVE_LIBPNG
    unsigned char expected[PIXELS][3];
    unsigned char decoded[PIXELS][3];
    assert_runs("dp-flipmap --size %d && dp-flipmap --size %d --out a.PPM", SIZE, SIZE);
    read_ppm("a.PPM", expected);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, "flipmap.png"));
    assert_true(image.width == SIZE && image.height == SIZE);
    image.format = PNG_FORMAT_RGB;
    assert_true(png_image_finish_read(&image, NULL, decoded, 0, NULL));
    assert_memory_equal(decoded, expected, sizeof expected);
#else
    skip();
#endif
}

TEST(without_libpng_the_picture_is_ppm) {
    assert_runs("dp-flipmap --size 9 --out a.ppm && flipmap-without-png --size 9 && "
                "cmp a.ppm flipmap.ppm");
    assert_runs("flipmap-without-png --size 9 --out a.png && cmp a.ppm a.png");
    assert_contains(messages(), "no libpng");
}

TEST(maps_with_few_or_no_flips_are_drawn) {
    static const char *const MAPS[] = {"--size 1", "--size 5 --gravity 0",
                                       "--size 5 --duration -2 --drag2 0.1",
                                       "--size 5 --duration 1e-9"};
    for (size_t i = 0; i < COUNT_OF(MAPS); i++) {
        assert_runs("rm -f a.ppm && dp-flipmap %s --out a.ppm && head -c 2 a.ppm", MAPS[i]);
        assert_string_equal(printed(), "P6");
    }
}

/* The window is uneven, so this also pins down which way its axes run. */
TEST(pixels_lighten_with_the_indicator_of_their_start) {
    dp_state starts[PIXELS];
    dp_indicators found[PIXELS];
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        const int row = pixel / SIZE;
        starts[pixel] =
            (dp_state){1 + 1.5 * (pixel % SIZE + 0.5) / SIZE, 3 - 4 * (row + 0.5) / SIZE, 0, 0};
    }
    const dp_members members = {.size = sizeof members, .count = PIXELS, .starts = starts};
    dp_system *system = new_system();
    assert_ok(dp_ensemble_indicators(system, &members, 3, found, NULL));
    dp_destroy(system);
    for (int megno = 0; megno <= 1; megno++) {
        unsigned char rgb[PIXELS][3];
        assert_runs("dp-flipmap --show %s --size %d --duration 3 --left 1 --right 2.5 --bottom -1 "
                    "--top 3 --out a.ppm",
                    megno ? "megno" : "lyapunov", SIZE);
        read_ppm("a.ppm", rgb);
        int compared = 0;
        for (int a = 0; a < PIXELS; a++) {
            for (int b = 0; b < PIXELS; b++) {
                if ((megno ? found[a].megno - found[b].megno
                           : found[a].exponent - found[b].exponent) > 0.2) {
                    assert_true(lightness(rgb[a]) > lightness(rgb[b]));
                    compared++;
                }
            }
        }
        assert_true(compared > PIXELS);
    }
    assert_bad_input("dp-flipmap --left 1 --right 1", "--left");
    assert_bad_input("dp-flipmap --top 1e300", "--top");
    assert_bad_input("dp-flipmap --show megno --duration -1", "duration");
}

TEST(starts_outside_the_stops_are_black) {
    unsigned char rgb[PIXELS][3];
    assert_runs("dp-flipmap --show lyapunov --size %d --duration 0.3 --max1 1 --min2 -2 "
                "--restitution 1 --out a.ppm",
                SIZE);
    read_ppm("a.ppm", rgb);
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        const dp_state start = start_at(pixel, 0);
        assert_int_equal(lightness(rgb[pixel]) < 10,
                         start.theta1 > 1 || start.theta2 - start.theta1 < -2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(member_zero_matches_the_reference_trajectories),
        cmocka_unit_test(each_member_has_the_bits_of_its_run_alone),
        cmocka_unit_test(the_thread_count_changes_nothing),
        cmocka_unit_test(a_failed_member_is_nan_and_spoils_no_other),
        cmocka_unit_test(numerical_energy_error_earns_one_warning_and_real_work_none),
        cmocka_unit_test(black_is_where_equal_rods_lack_the_energy),
        cmocka_unit_test(pixels_darken_with_the_flip_time_of_their_replay),
        cmocka_unit_test(pixels_lighten_with_the_indicator_of_their_start),
        cmocka_unit_test(starts_outside_the_stops_are_black),
        cmocka_unit_test(png_holds_the_same_pixels),
        cmocka_unit_test(without_libpng_the_picture_is_ppm),
        cmocka_unit_test(maps_with_few_or_no_flips_are_drawn),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
