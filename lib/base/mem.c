#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): asks libc for madvise */
#include "base/mem.h"
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { LINE = 64, WORD = 16, HUGE_PAGE = 2 << 20 };

/* Under AddressSanitizer each array gets a block of its own, so that overruns are seen. */
#if defined(__SANITIZE_ADDRESS__)
enum { FIRST_BLOCK = 0, LARGEST_BLOCK = 0 };
#else
enum { FIRST_BLOCK = 1024, LARGEST_BLOCK = 256 << 10 };
#endif

struct vc_arena_block {
	struct vc_arena_block *next;
	size_t size, used;
	char bytes[];
};

static bool too_large(size_t count, size_t size)
{
	return size > 0 && count > (size_t)PTRDIFF_MAX / 2 / size;
}

/* Page faults are much of the cost of a large array. This is advice, which may be ignored. */
static char *prefer_huge_pages(char *memory, size_t size)
{
#if defined(MADV_HUGEPAGE)
	if (memory && size >= (size_t)2 * HUGE_PAGE) {
		/* From the start of the page, so that a mapping stays whole and can be resized. */
		const size_t before = (uintptr_t)memory % 4096;

		madvise(memory - before, size + before, MADV_HUGEPAGE);
	}
#else
	(void)size;
#endif
	return memory;
}

void vc_prepare_heap(void)
{
#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
	/* Freeing the first block tells glibc to serve such sizes from its heap, and to keep twice
	 * as much there. The second block is then the part of the heap that is used next. */
	enum { HEAP_BYTES = 16 << 20 };

	for (int block = 0; block < 2; block++) {
		char *volatile const memory = vc_alloc(HEAP_BYTES, 1);

		free(memory);
	}
#endif
}

void *vc_alloc(size_t count, size_t size)
{
	if (too_large(count, size))
		return NULL;
	return prefer_huge_pages(malloc(vc_max_size(count * size, 1)), count * size);
}

void *vc_zalloc(size_t count, size_t size)
{
	if (too_large(count, size))
		return NULL;
	return prefer_huge_pages(calloc(vc_max_size(count * size, 1), 1), count * size);
}

void *vc_enlarge(void *items, size_t *capacity, size_t need, size_t size)
{
	const size_t count = vc_max_size(vc_max_size(need, 8), *capacity * 2);

	if (need <= *capacity || too_large(count, size))
		return items;
	char *const larger = realloc(items, vc_max_size(count * size, 1));

	if (!larger)
		return items;
	*capacity = count;
	return prefer_huge_pages(larger, count * size);
}

static char *carve(struct vc_arena_block *block, size_t size, size_t alignment)
{
	const size_t start =
	        block->used + (-(uintptr_t)(block->bytes + block->used) & (alignment - 1));

	if (start + size > block->size)
		return NULL;
	block->used = start + size;
	return block->bytes + start;
}

static char *take(struct vc_arena *arena, size_t size, size_t alignment)
{
	struct vc_arena_block *const current = arena->blocks;
	char *const room = current ? carve(current, size, alignment) : NULL;

	if (room)
		return room;
	const size_t usual = current ? vc_min_size(current->size * 2, LARGEST_BLOCK) : FIRST_BLOCK;
	const size_t length = vc_max_size(usual, size + alignment - 1);
	struct vc_arena_block *const block = vc_zalloc(sizeof *block + length, 1);

	if (!block) {
		arena->failed = true;
		return NULL;
	}
	/* An array that fills its block goes behind the current one, whose room is still of use. */
	struct vc_arena_block **const link =
	        current && length > LARGEST_BLOCK ? &current->next : &arena->blocks;

	block->size = length;
	block->next = *link;
	*link = block;
	return carve(block, size, alignment);
}

void *vc_arena_take(struct vc_arena *arena, size_t count, size_t size)
{
	if (too_large(count, size)) {
		arena->failed = true;
		return NULL;
	}
	return take(arena, count * size, count * size >= LINE ? LINE : WORD);
}

char *vc_arena_text(struct vc_arena *arena, const char *text, size_t length)
{
	char *const copy = take(arena, length + 1, 1);

	if (copy && length > 0)
		memcpy(copy, text, length);
	return copy;
}

void vc_arena_free(struct vc_arena *arena)
{
	while (arena->blocks) {
		struct vc_arena_block *const next = arena->blocks->next;

		free(arena->blocks);
		arena->blocks = next;
	}
	arena->failed = false;
}
