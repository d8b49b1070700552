/* snprintf links wasi-libc's file calls in, but dpend never makes one. Defining them here keeps
 * WASI out of the module's imports. */
enum { NOT_IMPLEMENTED = 52 };

int __imported_wasi_snapshot_preview1_fd_close(int file) {
    (void)file;
    return NOT_IMPLEMENTED;
}

int __imported_wasi_snapshot_preview1_fd_seek(int file, long long offset, int from, int result) {
    (void)file, (void)offset, (void)from, (void)result;
    return NOT_IMPLEMENTED;
}

int __imported_wasi_snapshot_preview1_fd_write(int file, int parts, int count, int result) {
    (void)file, (void)parts, (void)count, (void)result;
    return NOT_IMPLEMENTED;
}
