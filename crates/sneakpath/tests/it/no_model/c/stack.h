#pragma once

#include <stddef.h>

typedef struct stack Stack;
typedef enum { STACK_OK, STACK_FULL, STACK_EMPTY } Status;

Status stack_create(size_t capacity, Stack **made);
void stack_free(Stack *stack);
Status stack_push(Stack *stack, int item);
Status stack_pop(Stack *stack, int *out);
