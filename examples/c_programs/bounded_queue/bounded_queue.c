/* A first-in, first-out queue in a ring of fixed size. */

#include <stdbool.h>

enum { CAPACITY = 3 };

typedef struct {
    int items[CAPACITY];
    int front, back, size;
} Queue;

void queue_init(Queue *queue) {
    queue->front = 0;
    queue->back = 0;
    queue->size = 0;
}

int queue_size(const Queue *queue) { return queue->size; }

bool queue_is_full(const Queue *queue) { return queue->size == CAPACITY; }

bool queue_put(Queue *queue, int item) {
    if (queue_is_full(queue)) return false;
    queue->items[queue->back] = item;
    queue->back = (queue->back + 1) % CAPACITY;
    queue->size++;
    return true;
}

/* Gives -1 if the queue is empty. */
int queue_take(Queue *queue) {
    if (queue->size == 0) return -1;
    int item = queue->items[queue->front];
    queue->front = (queue->front + 1) % CAPACITY;
    queue->size--;
    return item;
}
