/* The thread pool. The caller of a loop works on it too, and waits only for threads that have
 * joined that loop, so a thread that the system is not running holds nobody up. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): asks libc for sched_getaffinity */
#include "base/cgroup.h"
#include "base/mem.h"
#include "base/run.h"
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STACK_BYTES = 2 << 20 };

/* Waking a thread costs tens of microseconds, so one that waits first watches for about as long. */
static const double WATCH_SECONDS = 100e-6;

struct loop {
	vc_task_fn *task;
	void *context;
	size_t count;
	atomic_size_t next;
	size_t failed_at; /* with `err`, under the pool's lock */
	struct vc_err *err;
};

struct pool_worker {
	struct vc_pool *pool;
	pthread_t thread;
};

struct vc_pool {
	size_t size, started; /* both count the caller, who is worker 0 */
	pthread_mutex_t lock;
	pthread_cond_t changed;
	_Atomic(struct loop *) loop; /* the loop that may be joined */
	atomic_size_t round, joined, sleepers;
	atomic_bool busy, closing;
	struct pool_worker workers[];
};

static size_t allowed_cores(void)
{
#if defined(CPU_COUNT)
	cpu_set_t set;

	if (sched_getaffinity(0, sizeof set, &set) == 0)
		return (size_t)CPU_COUNT(&set);
#endif
	const long online = sysconf(_SC_NPROCESSORS_ONLN);

	return online > 0 ? (size_t)online : 1;
}

static void relax(void)
{
#if defined(__x86_64__)
	__builtin_ia32_pause();
#endif
}

/* Wait until (*counter == value) is `equal`. Whoever changes the counter calls announce(). */
static void await(struct vc_pool *pool, const atomic_size_t *counter, size_t value, bool equal)
{
	if ((*counter == value) == equal)
		return;
	for (const double until = vc_seconds() + WATCH_SECONDS; vc_seconds() < until; relax())
		if ((*counter == value) == equal)
			return;
	pthread_mutex_lock(&pool->lock);
	pool->sleepers++;
	while ((*counter == value) != equal)
		pthread_cond_wait(&pool->changed, &pool->lock);
	pool->sleepers--;
	pthread_mutex_unlock(&pool->lock);
}

static void announce(struct vc_pool *pool)
{
	if (pool->sleepers == 0)
		return;
	pthread_mutex_lock(&pool->lock);
	pthread_mutex_unlock(&pool->lock); /* a thread that was about to sleep now does */
	pthread_cond_broadcast(&pool->changed);
}

static void take_tasks(struct vc_pool *pool, struct loop *loop, size_t worker)
{
	struct vc_err err;

	err.code = VC_OK;
	for (size_t index = loop->next++; index < loop->count; index = loop->next++) {
		if (loop->task(loop->context, index, worker, &err) == 0)
			continue;
		loop->next = loop->count;
		pthread_mutex_lock(&pool->lock);
		if (index < loop->failed_at) {
			loop->failed_at = index;
			*loop->err = err;
		}
		pthread_mutex_unlock(&pool->lock);
	}
}

static void *serve(void *argument)
{
	const struct pool_worker *const self = argument;
	struct vc_pool *const pool = self->pool;

	for (;;) {
		const size_t round = pool->round;

		if (pool->closing)
			return NULL;
		if (pool->loop) {
			pool->joined++;
			struct loop *const loop = pool->loop; /* it now lasts until we leave */

			if (loop)
				take_tasks(pool, loop, (size_t)(self - pool->workers));
			if (--pool->joined == 0 && !pool->loop)
				announce(pool);
		}
		await(pool, &pool->round, round, false);
	}
}

/* Linux may queue a new thread behind its maker for milliseconds. So if `elsewhere`, it is made on
 * another core, and then given all of them. */
static int create_thread(struct pool_worker *worker, bool elsewhere)
{
	pthread_attr_t attributes;
	int error = pthread_attr_init(&attributes);

	if (error != 0)
		return error;
	pthread_attr_setstacksize(&attributes, STACK_BYTES);
#if defined(__GLIBC__)
	const int own = sched_getcpu();
	cpu_set_t all;

	elsewhere = elsewhere && own >= 0 && sched_getaffinity(0, sizeof all, &all) == 0 &&
	            CPU_COUNT(&all) > 1;
	if (elsewhere) {
		cpu_set_t others = all;

		CPU_CLR((size_t)own, &others);
		pthread_attr_setaffinity_np(&attributes, sizeof others, &others);
	}
	error = pthread_create(&worker->thread, &attributes, serve, worker);
	if (error == 0 && elsewhere)
		pthread_setaffinity_np(worker->thread, sizeof all, &all);
#else
	(void)elsewhere;
	error = pthread_create(&worker->thread, &attributes, serve, worker);
#endif
	pthread_attr_destroy(&attributes);
	return error;
}

static int start_workers(struct vc_pool *pool, size_t wanted, struct vc_err *err)
{
	sigset_t all, before;
	int error = 0;

	sigfillset(&all); /* signals go to the caller's thread */
	sigdelset(&all, SIGPIPE);
	sigdelset(&all, SIGBUS);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	while (error == 0 && pool->started < wanted) {
		struct pool_worker *const worker = &pool->workers[pool->started];

		worker->pool = pool;
		error = create_thread(worker, true);
		if (error != 0) /* some services may not choose cores */
			error = create_thread(worker, false);
		pool->started += error == 0;
	}
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (error != 0)
		return vc_fail(err, VC_ESYSTEM, "cannot start a thread: %s; try -j 1",
		               strerror(error));
	return 0;
}

static int share(struct vc_pool *pool, struct loop *loop)
{
	const size_t wanted = vc_min_size(loop->count, pool->size);

	if (pool->started < wanted && start_workers(pool, wanted, loop->err) < 0)
		return -1;
	pool->loop = loop;
	pool->round++;
	announce(pool);
	take_tasks(pool, loop, 0);
	pool->loop = NULL;
	await(pool, &pool->joined, 0, true);
	return loop->failed_at == SIZE_MAX ? 0 : -1;
}

int vc_parallel(const struct vc_run *run, size_t count, vc_task_fn *task, void *context,
                struct vc_err *err)
{
	struct vc_pool *const pool = run->pool;

	if (count > 1 && vc_workers(run) > 1 && !pool->busy &&
	    !atomic_exchange(&pool->busy, true)) {
		struct loop loop = {.task = task,
		                    .context = context,
		                    .count = count,
		                    .failed_at = SIZE_MAX,
		                    .err = err};
		const int result = share(pool, &loop);

		pool->busy = false;
		return result;
	}
	for (size_t index = 0; index < count; index++)
		if (task(context, index, 0, err) != 0)
			return -1;
	return 0;
}

size_t vc_workers(const struct vc_run *run)
{
	return run->pool ? run->pool->size : 1;
}

int vc_pool_open(struct vc_pool **pool, size_t threads, struct vc_err *err)
{
	const size_t size = vc_min_size(
	        threads > 0 ? threads : vc_min_size(allowed_cores(), vc_cgroup_cores("")),
	        VC_THREADS_MAX);
	struct vc_pool *const made = vc_zalloc(1, sizeof *made + size * sizeof made->workers[0]);

	if (made && pthread_mutex_init(&made->lock, NULL) == 0) {
		if (pthread_cond_init(&made->changed, NULL) == 0) {
			made->size = size;
			made->started = 1;
			*pool = made;
			return 0;
		}
		pthread_mutex_destroy(&made->lock);
	}
	free(made);
	return vc_fail_memory(err);
}

void vc_pool_close(struct vc_pool *pool)
{
	if (!pool)
		return;
	pool->closing = true;
	pool->round++;
	announce(pool);
	for (size_t i = 1; i < pool->started; i++)
		pthread_join(pool->workers[i].thread, NULL);
	pthread_cond_destroy(&pool->changed);
	pthread_mutex_destroy(&pool->lock);
	free(pool);
}
