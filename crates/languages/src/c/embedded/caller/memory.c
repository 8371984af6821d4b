/* The memory of one script: its arguments, and what the program allocates. No address is used twice.

   The first blocks each end where a forbidden page begins, so that a step past one crashes. In the
   disturbed process they start where one ends. What the program has not written differs there too. */

#include "caller.h"

enum {
    SLOTS = 24,
    SLOT_BYTES = 1 << 14,
    SLOT_STRIDE = 1 << 16,
    HEAP_BYTES = 16 << 20,
    MOST_BLOCKS = 1 << 14,
    MARGIN = 64,
    ALIGNMENT = 16
};

typedef struct {
    char *start;
    size_t size;
    bool is_argument, is_freed;
} Block;

static struct {
    char *slots, *heap;
    Block *blocks;
    size_t slots_used, heap_used, count;
} arena;

static char *slot_at(size_t index) { return arena.slots + (index + 1) * SLOT_STRIDE; }

static void open_arena(void) {
    arena.slots = mapped((SLOTS + 1) * SLOT_STRIDE + HEAP_BYTES, PROT_NONE, MAP_PRIVATE);
    arena.heap = slot_at(SLOTS);
    for (size_t index = 0; index <= SLOTS; index++) {
        size_t bytes = index < SLOTS ? SLOT_BYTES : HEAP_BYTES;
        if (mprotect(slot_at(index), bytes, PROT_READ | PROT_WRITE)) refuse("mprotect", strerror(errno));
    }
    arena.blocks = mapped(MOST_BLOCKS * sizeof(Block), PROT_READ | PROT_WRITE, MAP_PRIVATE);
}

/* A mutant meets zeros, as it mostly would in the fresh process of a test. */
static int garbage(void) { return is_strict() && !is_disturbed ? 0xA5 : 0; }

static size_t aligned(size_t bytes) { return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT; }

/* `span` is the size, and any padding after it. */
static char *new_block(size_t size, size_t span, bool is_argument) {
    size_t room = aligned(span) + 2 * MARGIN;
    if (arena.count == MOST_BLOCKS || span > HEAP_BYTES || room > HEAP_BYTES - arena.heap_used) {
        misfit("it needs more memory than a test should");
    }
    char *first, *start;
    if (is_strict() && arena.slots_used < SLOTS && room <= SLOT_BYTES) {
        first = slot_at(arena.slots_used++) + (is_disturbed ? 0 : SLOT_BYTES - room);
        start = is_disturbed ? first : first + room - span;
    } else {
        first = arena.heap + arena.heap_used;
        start = first + MARGIN;
        arena.heap_used += room;
    }
    memset(first, garbage(), room);
    arena.blocks[arena.count++] = (Block){start, size, is_argument, false};
    return start;
}

/* Zeroed memory, where a test would have a variable or a literal. */
static void *argument_room(size_t size) { return memset(new_block(size, size, true), 0, size); }

/* The one that holds the address, or null. */
static Block *block_of(const void *pointer) {
    for (size_t index = arena.count; index--;) {
        Block *block = &arena.blocks[index];
        size_t offset = (uintptr_t)pointer - (uintptr_t)block->start;
        if (offset < block->size || !offset) return block;
    }
    return NULL;
}

static bool is_freed(const void *pointer) {
    const Block *block = block_of(pointer);
    return block && block->is_freed;
}

/* The program is compiled to call the next four in place of the library's. */

void *sneakpath_malloc(size_t size) {
    if (!is_in_script) return malloc(size);
    if (size > SIZE_MAX / 2) return NULL;
    return new_block(size, aligned(size), false);
}

void *sneakpath_calloc(size_t count, size_t size) {
    if (size && count > SIZE_MAX / size) return NULL;
    void *memory = sneakpath_malloc(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void sneakpath_free(void *memory) {
    Block *block = memory ? block_of(memory) : NULL;
    if (!block) {
        free(memory);
        return;
    }
    if (block->is_argument) misfit("it frees memory that a test would not have allocated");
    if (block->is_freed) crash("InvalidFree", "memory is freed twice");
    if (block->start != memory) crash("InvalidFree", "the middle of a block is freed");
    block->is_freed = true;
    /* The library overwrites only the start of a block. */
    memset(memory, garbage(), is_strict() || block->size < ALIGNMENT ? block->size : ALIGNMENT);
}

void *sneakpath_realloc(void *memory, size_t size) {
    const Block *block = memory ? block_of(memory) : NULL;
    if (memory && !block) return realloc(memory, size);
    if (block && !size) misfit("libraries differ on a `realloc` to no bytes");
    void *moved = sneakpath_malloc(size);
    if (moved && block) {
        memcpy(moved, block->start, size < block->size ? size : block->size);
        sneakpath_free(memory);
    }
    return moved;
}

/* For the variables that the next call leaves without a value. */
__attribute__((noinline)) static void litter_stack(void) {
    char stack[2048];
    memset(stack, garbage(), sizeof stack);
    __asm__ volatile("" : : "r"(stack) : "memory");
}
