/* The functions of C's library whose results decide overloads, or are built in. Any other name that a project does
   not declare is a library's too, of a type that is not known. */
size_t strlen(const char *);
void *malloc(size_t);
void *calloc(size_t, size_t);
void *realloc(void *, size_t);
char *strerror(int);
char *getenv(const char *);
