/* Sorts by merging sorted halves. */

static void merge(int *items, int *spare, int start, int middle, int end) {
    int left = start, right = middle;
    for (int at = start; at < end; at++) {
        if (right == end || (left < middle && items[left] <= items[right])) {
            spare[at] = items[left++];
        } else {
            spare[at] = items[right++];
        }
    }
    for (int at = start; at < end; at++) items[at] = spare[at];
}

/* Sorts from `start` to just before `end`. `spare` is as long as `items`. */
void merge_sort(int *items, int *spare, int start, int end) {
    if (end - start < 2) return;
    int middle = (start + end) / 2;
    merge_sort(items, spare, start, middle);
    merge_sort(items, spare, middle, end);
    merge(items, spare, start, middle, end);
}
