#include "outfile.h"

#include "console.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#include <windows.h>
#define lstat stat
#define rename(from, to) (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : -1)
#endif

/* A device, pipe or link must be written through, because renaming would replace it. */
static bool is_special(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static _Noreturn void refuse_path(const flag *path, int error) {
    refuse("--%s: cannot write '%s': %s", path->name, path->text, strerror(error));
}

outfile open_outfile(const flag *path) {
    outfile file = {.path = path};
    if (!is_special(path->text)) {
        const size_t size = strlen(path->text) + 32;
        file.draft = allocate(size, 1);
        snprintf(file.draft, size, "%s.%ld.part", path->text, (long)getpid());
    }
    file.stream = fopen(file.draft ? file.draft : path->text, "wb");
    if (!file.stream) {
        refuse_path(path, errno);
    }
    struct stat older;
    if (file.draft && stat(path->text, &older) == 0) {
        chmod(file.draft, older.st_mode & 0777);
    }
    return file;
}

void check_outfile(const flag *path) {
    struct stat status;
    const bool exists = stat(path->text, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        refuse_path(path, EISDIR);
    }
    if (exists && access(path->text, W_OK) != 0) {
        refuse_path(path, errno);
    }
    if (!exists || !is_special(path->text)) {
        outfile trial = open_outfile(path);
        fclose(trial.stream);
        if (trial.draft) {
            remove(trial.draft);
        }
        free(trial.draft);
    }
}

void close_outfile(outfile *file, bool complete) {
    bool written = complete && !ferror(file->stream);
    written = fclose(file->stream) == 0 && written;
    written = written && (!file->draft || rename(file->draft, file->path->text) == 0);
    if (!written) {
        const int error = errno;
        if (file->draft) {
            remove(file->draft);
        }
        fail("--%s: cannot write '%s': %s", file->path->name, file->path->text, strerror(error));
    }
    free(file->draft);
}
