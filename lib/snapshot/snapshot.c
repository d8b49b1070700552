/* Saving and restoring. A snapshot is a header, tagged records, and a checksum of both. */
#include "base/exact.h"

#include "snapshot/snapshot.h"

#include <dpend/snapshot.h>

enum {
    SNAPSHOT_MAGIC = 0x444e5044, /* "DPND" */
    SNAPSHOT_VERSION = 2,
    SNAPSHOT_END_TAG = 0xffff,
    SNAPSHOT_HEADER_SIZE = 12,
    SNAPSHOT_CHECKSUM_SIZE = 8
};

typedef struct {
    uint64_t magic;
    uint64_t version;
    uint64_t length;
} snapshot_header;

static void transfer_header(dpi_codec *codec, snapshot_header *header) {
    dpi_transfer_bits(codec, "header", &header->magic, 4);
    dpi_transfer_bits(codec, "header", &header->version, 4);
    dpi_transfer_bits(codec, "header", &header->length, 4);
}

/* 64-bit FNV-1a. */
static uint64_t snapshot_checksum(size_t size, const uint8_t *bytes) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t n = 0; n < size; n++) {
        hash = (hash ^ bytes[n]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

static void transfer_record_header(dpi_codec *codec, uint64_t *tag, uint64_t *length) {
    dpi_transfer_bits(codec, "record", tag, 2);
    dpi_transfer_bits(codec, "record", length, 2);
}

/* An empty record is left out, so a snapshot names only what it uses. */
static void write_records(dpi_codec *codec, dp_system *system) {
    uint64_t end[2] = {SNAPSHOT_END_TAG, 0};
    for (uint64_t tag = 0; dpi_record_of((size_t)tag) != NULL; tag++) {
        const dpi_record *record = dpi_record_of((size_t)tag);
        dpi_codec counter = {0};
        if (record->needed == NULL || record->needed(system)) {
            record->transfer(&counter, system);
        }
        uint64_t length = counter.position;
        if (length > 0) {
            transfer_record_header(codec, &tag, &length);
            record->transfer(codec, system);
        }
    }
    transfer_record_header(codec, &end[0], &end[1]);
}

dp_status dp_save(const dp_system *system, size_t capacity, uint8_t *buffer, size_t *size) {
    if (system == NULL || size == NULL || (buffer == NULL && capacity > 0)) {
        return DP_ERROR_NULL;
    }
    DPI_REQUIRE(system, !system->busy, DP_ERROR_BUSY, NULL,
                "a callback may not save the system that runs it");
    dp_system saved = *system; /* The list of fields assigns to them in both directions. */
    dpi_wide_attempt wide;
    if (system->run.model.width > 4) {
        saved.run.step.stepper.wide = memcpy(&wide, system->run.step.stepper.wide, sizeof wide);
    }
    dpi_codec counter = {0};
    write_records(&counter, &saved);
    *size = SNAPSHOT_HEADER_SIZE + counter.position + SNAPSHOT_CHECKSUM_SIZE;
    if (buffer == NULL) {
        return DP_OK;
    }
    DPI_REQUIRE(system, *size <= capacity, DP_ERROR_CAPACITY, "capacity",
                "capacity = %lu: the snapshot needs %lu bytes", (unsigned long)capacity,
                (unsigned long)*size);
    dpi_codec writer = {.out = buffer};
    transfer_header(&writer, &(snapshot_header){SNAPSHOT_MAGIC, SNAPSHOT_VERSION, *size});
    write_records(&writer, &saved);
    uint64_t checksum = snapshot_checksum(writer.position, buffer);
    dpi_transfer_bits(&writer, "checksum", &checksum, SNAPSHOT_CHECKSUM_SIZE);
    return DP_OK;
}

static dp_status check_envelope(size_t size, const uint8_t *buffer, uint64_t *version,
                                dp_failure *failure) {
    if (size < SNAPSHOT_HEADER_SIZE + SNAPSHOT_CHECKSUM_SIZE) {
        return DPI_FAIL(failure, DP_ERROR_SNAPSHOT, "the snapshot is truncated: size = %lu",
                        (unsigned long)size);
    }
    dpi_codec reader = {.in = buffer, .size = size};
    snapshot_header header = {0};
    transfer_header(&reader, &header);
    if (header.magic != SNAPSHOT_MAGIC || header.version == 0) {
        return DPI_FAIL(failure, DP_ERROR_SNAPSHOT,
                        "this is not a snapshot: it does not begin with \"DPND\" and a version");
    }
    if (header.version > SNAPSHOT_VERSION) {
        return DPI_FAIL(failure, DP_ERROR_SNAPSHOT,
                        "the snapshot has version %lu, which is newer than the %d of dpend %s",
                        (unsigned long)header.version, SNAPSHOT_VERSION, dp_version());
    }
    if (header.length != size) {
        return DPI_FAIL(failure, DP_ERROR_SNAPSHOT,
                        "the snapshot is %s: size = %lu, but it was saved with %lu bytes",
                        size < header.length ? "truncated" : "too long", (unsigned long)size,
                        (unsigned long)header.length);
    }
    *version = header.version;
    uint64_t checksum = 0;
    reader.position = size - SNAPSHOT_CHECKSUM_SIZE;
    dpi_transfer_bits(&reader, "checksum", &checksum, SNAPSHOT_CHECKSUM_SIZE);
    if (checksum != snapshot_checksum(size - SNAPSHOT_CHECKSUM_SIZE, buffer)) {
        return DPI_FAIL(failure, DP_ERROR_SNAPSHOT, "the snapshot is corrupt: wrong checksum");
    }
    return DP_OK;
}

/* The model and the settings pass the checks that a user's would. */
static dp_status rebuild_derived(dp_system *restored, dpi_formula *formula) {
    dpi_model *model = &restored->run.model;
    dp_failure *failure = &restored->run.failure;
    for (int32_t id = 0; id < DPI_PARAMETER_COUNT; id++) {
        DPI_TRY(dpi_check_parameter(NULL, id, model->parameters.value[id], failure));
    }
    const bool has_cart = isfinite(model->parameters.value[DP_CART_MASS]);
    const int32_t width = model->width;
    DPI_TRY(model->parameters.formula != NULL
                ? dpi_recompile_formula(has_cart, formula, NULL, failure)
                : DP_OK);
    DPI_TRY(dpi_derive_model(model, failure));
    DPI_TRY(dpi_check_width(model, (size_t)width, failure));
    const dpi_settings settings = restored->run.settings;
    for (int32_t option = 0; option < DPI_OPTION_COUNT; option++) {
        DPI_TRY(dpi_check_option(option, settings.option[option], failure));
    }
    const int32_t direction = restored->run.step.direction;
    const bool open = restored->run.step.open;
    DPI_TRY(dpi_apply_settings(&restored->run, &settings));
    restored->run.step.direction = direction;
    restored->run.step.open = open;
    return DP_OK;
}

/* Tags ascend, and begin with all of format 1's. To skip an unknown one could drop a force. */
static dp_status read_records(dpi_codec *reader, dp_system *restored, dp_failure *failure) {
    const size_t size = reader->size;
    for (uint64_t next = 0; reader->fault == NULL;) {
        uint64_t tag = 0;
        uint64_t length = 0;
        transfer_record_header(reader, &tag, &length);
        if (reader->fault != NULL || length > size - reader->position ||
            (next < DPI_FORMAT_1_RECORDS ? tag != next : tag < next)) {
            return DPI_FAIL(failure, DP_ERROR_SNAPSHOT, "the snapshot is corrupt: invalid record");
        }
        if (tag == SNAPSHOT_END_TAG) {
            break;
        }
        const dpi_record *record = dpi_record_of((size_t)tag);
        if (record == NULL) {
            return DPI_FAIL(failure, DP_ERROR_SNAPSHOT,
                            "the snapshot has record %d, which is newer than dpend %s", (int)tag,
                            dp_version());
        }
        reader->size = reader->position + (size_t)length;
        record->transfer(reader, restored);
        reader->fault =
            reader->fault == NULL && reader->position != reader->size ? "length" : reader->fault;
        reader->size = size;
        next = tag + 1;
    }
    return DP_OK;
}

static dp_status read_fields(size_t size, const uint8_t *buffer, uint64_t version,
                             dp_system *restored, dpi_formula *formula, dp_failure *failure) {
    dpi_codec reader = {.formula = formula,
                        .in = buffer,
                        .size = size - SNAPSHOT_CHECKSUM_SIZE,
                        .position = SNAPSHOT_HEADER_SIZE};
    for (size_t tag = 0; version == 1 && tag < DPI_FORMAT_1_RECORDS; tag++) {
        dpi_record_of(tag)->transfer(&reader, restored);
    }
    DPI_TRY(version == 1 ? DP_OK : read_records(&reader, restored, failure));
    const char *fault =
        reader.fault == NULL && reader.position != reader.size ? "length" : reader.fault;
    if (fault == NULL && rebuild_derived(restored, formula) != DP_OK) {
        return DPI_FAIL(failure, DP_ERROR_SNAPSHOT, "the snapshot is corrupt: %.280s",
                        restored->run.failure.text);
    }
    fault = fault != NULL ? fault : dpi_find_contradiction(restored);
    if (fault != NULL) {
        return DPI_FAIL(failure, DP_ERROR_SNAPSHOT, "the snapshot is corrupt: invalid %s", fault);
    }
    return DP_OK;
}

dp_status dp_restore(dp_system *system, size_t size, const uint8_t *buffer) {
    DPI_TRY(dpi_check_changeable(system));
    if (buffer == NULL && size > 0) {
        return DPI_REFUSE(system, DP_ERROR_NULL, NULL, "buffer is NULL");
    }
    uint64_t version = 0;
    DPI_TRY(check_envelope(size, buffer, &version, &system->run.failure));
    dpi_formula formula;
    formula.text[0] = '\0';
    dpi_wide_attempt wide = {0};
    dp_system restored = {
        .run.model.width = 4,
        .run.step.stepper = {.wide = &wide,
                             .instruction_set = system->run.step.stepper.instruction_set}};
    dpi_offer_every_method(&restored);
    restored.run.model.parameters = dpi_default_parameters();
    restored.run.settings = dpi_default_settings();
    DPI_TRY(read_fields(size, buffer, version, &restored, &formula, &system->run.failure));
    DPI_TRY(dpi_reattach_callbacks(system, &restored));
    if (restored.run.model.parameters.formula != NULL) { /* Only now may the old tapes go. */
        DPI_TRY(dpi_reserve_annex(system));
        DPI_TRY(dpi_recompile_formula(dpi_has_cart(&restored.run.model), &formula,
                                      &system->annex->stored.room, &system->run.failure));
    }
    return dp_copy(system, &restored);
}
