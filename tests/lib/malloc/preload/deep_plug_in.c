#include <stdio.h>
#include <stdlib.h>

__attribute__((visibility("default"))) char *answer(char *question) {
    char *text = malloc(100);
    snprintf(text, 100, "%s and answered", question);
    free(question);
    return text;
}
