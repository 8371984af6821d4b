/* A binary heap, with the least item on top. */

#include <stdbool.h>

enum { CAPACITY = 7 };

typedef struct {
    int size;
    int items[CAPACITY];
} Heap;

static void swap(Heap *heap, int one, int other) {
    int kept = heap->items[one];
    heap->items[one] = heap->items[other];
    heap->items[other] = kept;
}

bool heap_push(Heap *heap, int item) {
    if (heap->size == CAPACITY) return false;
    int at = heap->size++;
    heap->items[at] = item;
    while (at > 0 && heap->items[at] < heap->items[(at - 1) / 2]) {
        swap(heap, at, (at - 1) / 2);
        at = (at - 1) / 2;
    }
    return true;
}

static void sink(Heap *heap, int at) {
    for (int child = 2 * at + 1; child < heap->size; child = 2 * at + 1) {
        if (child + 1 < heap->size && heap->items[child + 1] < heap->items[child]) child++;
        if (heap->items[at] <= heap->items[child]) break;
        swap(heap, at, child);
        at = child;
    }
}

/* Gives -1 if the heap is empty. */
int heap_pop(Heap *heap) {
    if (heap->size == 0) return -1;
    int least = heap->items[0];
    heap->items[0] = heap->items[--heap->size];
    sink(heap, 0);
    return least;
}
