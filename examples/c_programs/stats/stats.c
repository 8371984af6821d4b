/* Describes a sample. */

typedef struct {
    double least, most, mean, variance;
} Summary;

/* `count` is at least 1. The variance divides by count - 1, and is 0 for one value. */
void summarise(const double *values, int count, Summary *summary) {
    double least = values[0], most = values[0], sum = 0.0, squares = 0.0;
    for (int at = 0; at < count; at++) {
        if (values[at] < least) least = values[at];
        if (values[at] > most) most = values[at];
        sum += values[at];
    }
    double mean = sum / count;
    for (int at = 0; at < count; at++) squares += (values[at] - mean) * (values[at] - mean);
    summary->least = least;
    summary->most = most;
    summary->mean = mean;
    summary->variance = count > 1 ? squares / (count - 1) : 0.0;
}
