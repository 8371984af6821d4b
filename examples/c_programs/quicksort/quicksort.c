/* Sorts by splitting around the last item. */

static void swap(int *one, int *other) {
    int kept = *one;
    *one = *other;
    *other = kept;
}

/* Sorts from `first` to `last`, both included. */
void quicksort(int *items, int first, int last) {
    if (first >= last) return;
    int pivot = items[last], split = first;
    for (int at = first; at < last; at++) {
        if (items[at] < pivot) {
            swap(&items[at], &items[split]);
            split++;
        }
    }
    swap(&items[split], &items[last]);
    quicksort(items, first, split - 1);
    quicksort(items, split + 1, last);
}
