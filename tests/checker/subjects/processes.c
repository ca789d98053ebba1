#include "subject.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static void lose(void) {
    hidden(malloc(11)); /* @lose */
}

static void fork_and_lose(void) {
    hidden(malloc(22)); /* @before_fork */
    if (fork() == 0) {
        hidden(malloc(33)); /* @in_child */
        _exit(0);
    }
    wait(NULL);
}

static void exec_without_environment(void) {
    execle("/proc/self/exe", "again", "lose", NULL, (char *[]){NULL});
}

static void outlive(void) {
    pid_t parent = getpid();
    if (fork() == 0) {
        while (getppid() == parent) {
            usleep(1000);
        }
        lose();
    }
}

static void *churn(void *unused) {
    for (;;) {
        free(hidden(malloc(48)));
    }
    return unused;
}

static void fork_among_threads(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, churn, NULL);
    for (int round = 0; round < 5; round++) {
        if (fork() == 0) {
            free(hidden(malloc(48)));
            exit(0);
        }
        wait(NULL);
    }
}

static void *lose_alone(void *first) {
    pthread_join(*(pthread_t *)first, NULL);
    lose();
    return NULL;
}

static void end_first_thread(void) {
    static pthread_t first, second;
    first = pthread_self();
    pthread_create(&second, NULL, lose_alone, &first);
    pthread_exit(NULL);
}

static void use_plugin(const char *variable, int mode) {
    void *plugin = dlopen(getenv(variable), RTLD_NOW | mode);
    REQUIRE(plugin != NULL);
    ((void (*)(void *))dlsym(plugin, "lose_in_plugin"))(malloc(1));
    dlclose(plugin);
}

static void unload_plugins(void) {
    use_plugin("FIRST_PLUGIN", 0);
    use_plugin("SECOND_PLUGIN", getenv("SHALLOW") != NULL ? 0 : RTLD_DEEPBIND);
}

void *requests;

/* Keeps 100 blocks for each line that it reads. */
static void serve(void) {
    char line[16];
    do {
        for (int index = 0; index < 100; index++) {
            void **request = malloc(64); /* @request */
            *request = requests;
            requests = request;
        }
        printf("%d\n", (int)getpid());
        fflush(stdout);
    } while (fgets(line, sizeof line, stdin) != NULL);
}

PLAY(SCENE(lose), SCENE(fork_and_lose), SCENE(exec_without_environment), SCENE(outlive),
     SCENE(fork_among_threads), SCENE(end_first_thread), SCENE(unload_plugins), SCENE(serve))
