#include "workers.h"

#include "console.h"

#include <pthread.h>
#include <unistd.h>

enum { MAX_THREADS = 1024 };

flag threads_flag(void) {
#ifdef _WIN32
    const long cores = pthread_num_processors_np();
#else
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return (flag){.name = "threads",
                  .help = "how many threads; the result does not depend on it [all cores]",
                  .kind = FLAG_COUNT,
                  .value = cores < MAX_THREADS ? (double)cores : MAX_THREADS,
                  .most = MAX_THREADS};
}

typedef struct queue {
    const jobs *list;
    pthread_mutex_t lock;
    size_t taken, done;
} queue;

static void *take_jobs(void *shared) {
    queue *waiting = shared;
    const jobs *list = waiting->list;
    pthread_mutex_lock(&waiting->lock);
    while (waiting->taken < list->count) {
        const size_t job = waiting->taken++;
        pthread_mutex_unlock(&waiting->lock);
        list->work(job, list->user);
        pthread_mutex_lock(&waiting->lock);
        const double done = (double)++waiting->done / (double)list->count;
        show_progress(list->progress_from + list->progress_share * done);
    }
    pthread_mutex_unlock(&waiting->lock);
    return NULL;
}

void do_jobs(const jobs *list, const flag *threads) {
    queue waiting = {.list = list, .lock = PTHREAD_MUTEX_INITIALIZER};
    show_progress(list->progress_from);

    /* This thread works too, so the jobs get done even if no other can start. */
    pthread_t others[MAX_THREADS];
    size_t started = 0;
    while ((double)started + 1 < threads->value && started + 1 < list->count &&
           pthread_create(&others[started], NULL, take_jobs, &waiting) == 0) {
        started++;
    }
    take_jobs(&waiting);
    for (size_t i = 0; i < started; i++) {
        pthread_join(others[i], NULL);
    }
    pthread_mutex_destroy(&waiting.lock);
}
