/* Checked allocation: single arrays, growing arrays, and arenas that are freed at once. */
#ifndef VC_BASE_MEM_H
#define VC_BASE_MEM_H
#include <stdbool.h>
#include <stddef.h>

/* Ask for huge pages under this thread's small arrays too, whose page faults are a fifth of a short
 * job. It changes how the whole process allocates, so it is for programs and not for the library.
 */
void vc_prepare_heap(void);

/* NULL only on failure or overflow, never for a count of 0. Release with free(). */
void *vc_alloc(size_t count, size_t size);
void *vc_zalloc(size_t count, size_t size);

/* Assign a new array of zeros to `pointer`, and give it as the value. */
#define VC_NEW(pointer, count) ((pointer) = vc_zalloc(count, sizeof *(pointer)))

/* `items` with room for `need`, or unchanged, with *capacity < need, if memory ran out. */
void *vc_enlarge(void *items, size_t *capacity, size_t need, size_t size);

/* True if `pointer` now has room for `need` items. New items are not zeroed. */
#define VC_RESERVE(pointer, capacity, need)                                                        \
	((need) <= (capacity) ||                                                                   \
	 ((pointer) = vc_enlarge(pointer, &(capacity), need, sizeof *(pointer)),                   \
	  (need) <= (capacity)))

/* Starts as {0}. Take any number of arrays, then test `failed` once. Not for several threads. */
struct vc_arena {
	struct vc_arena_block *blocks;
	bool failed;
};

/* Zeros, aligned to 64 bytes if there are at least that many; NULL, and `failed` set, on failure.
 */
void *vc_arena_take(struct vc_arena *arena, size_t count, size_t size);
#define VC_TAKE(arena, pointer, count) ((pointer) = vc_arena_take(arena, count, sizeof *(pointer)))

/* A copy of `length` bytes with a NUL after them. */
char *vc_arena_text(struct vc_arena *arena, const char *text, size_t length);

/* Leaves the arena empty and ready for use. */
void vc_arena_free(struct vc_arena *arena);

#define VC_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline size_t vc_min_size(size_t a, size_t b)
{
	return a < b ? a : b;
}

static inline size_t vc_max_size(size_t a, size_t b)
{
	return a > b ? a : b;
}
#endif
