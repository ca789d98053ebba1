/* Opens a plug-in with RTLD_DEEPBIND, by a name that only this program's run path finds. Each frees
 * a block of the other's. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    void *plug_in = dlopen("libdeep_plug_in.so", RTLD_LAZY | RTLD_DEEPBIND);
    if (plug_in == NULL) {
        fputs(dlerror(), stderr);
        return 1;
    }
    char *answer = ((char *(*)(char *))dlsym(plug_in, "answer"))(strdup("asked"));
    puts(answer);
    free(answer);
    return 0;
}
