#include "stack.h"

#include <stdlib.h>

struct stack {
    size_t size, capacity;
    int items[];
};

Status stack_create(size_t capacity, Stack **made) {
    if (capacity > 4) return STACK_FULL;
    *made = calloc(1, sizeof(Stack) + capacity * sizeof(int));
    (*made)->capacity = capacity;
    return STACK_OK;
}

static int is_empty(const Stack *stack) { return !stack->size; }

void stack_free(Stack *stack) { free(stack); }

Status stack_push(Stack *stack, int item) {
    if (stack->size == stack->capacity) return STACK_FULL;
    stack->items[stack->size++] = item;
    return STACK_OK;
}

Status stack_pop(Stack *stack, int *out) {
    if (is_empty(stack)) return STACK_EMPTY;
    *out = stack->items[--stack->size];
    return STACK_OK;
}
