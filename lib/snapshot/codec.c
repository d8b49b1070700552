/* Values as little-endian bytes, whatever the platform's own order and padding. */
#include "base/exact.h"

#include "snapshot/snapshot.h"

static void note_fault(dpi_codec *codec, const char *name) {
    codec->fault = codec->fault != NULL ? codec->fault : name;
}

void dpi_transfer_bits(dpi_codec *codec, const char *name, uint64_t *bits, size_t byte_count) {
    const size_t start = codec->position;
    codec->position += byte_count;
    if (codec->out != NULL) {
        for (size_t n = 0; n < byte_count; n++) {
            codec->out[start + n] = (uint8_t)(*bits >> (8 * n));
        }
    } else if (codec->in != NULL && codec->position > codec->size) {
        note_fault(codec, name);
    } else if (codec->in != NULL) {
        *bits = 0;
        for (size_t n = 0; n < byte_count; n++) {
            *bits |= (uint64_t)codec->in[start + n] << (8 * n);
        }
    }
}

void dpi_transfer_int(dpi_codec *codec, const char *name, int32_t *value, int32_t lowest,
                      int32_t highest) {
    uint64_t bits = (uint32_t)*value;
    dpi_transfer_bits(codec, name, &bits, sizeof *value);
    const uint32_t word = (uint32_t)bits;
    memcpy(value, &word, sizeof word);
    if (codec->in != NULL && (*value < lowest || *value > highest)) {
        note_fault(codec, name);
        *value = lowest;
    }
}

void dpi_transfer_flag(dpi_codec *codec, const char *name, bool *flag) {
    uint64_t bits = *flag;
    dpi_transfer_bits(codec, name, &bits, 1);
    if (bits > 1) {
        note_fault(codec, name);
    }
    *flag = bits == 1;
}

void dpi_transfer_raw(dpi_codec *codec, const char *name, double *values, int32_t count) {
    for (int32_t n = 0; n < count; n++) {
        uint64_t bits = 0;
        memcpy(&bits, &values[n], sizeof bits);
        dpi_transfer_bits(codec, name, &bits, sizeof bits);
        memcpy(&values[n], &bits, sizeof bits);
    }
}

void dpi_transfer_double(dpi_codec *codec, const char *name, double *value, double lowest,
                         double highest) {
    dpi_transfer_raw(codec, name, value, 1);
    if (codec->in != NULL && !(*value >= lowest && *value <= highest)) {
        note_fault(codec, name);
        *value = lowest;
    }
}
