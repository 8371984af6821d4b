int constants(int key), macros(int count), jumps(int count), depth(int count), hog(int count);
int length(const char *text), halved(int number);
