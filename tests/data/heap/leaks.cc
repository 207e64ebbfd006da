// Leaks of each kind and of known sizes. The first argument names something more to do.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/dhat.h>
#include <valgrind/memcheck.h>

#define KEPT_APART __attribute__((noinline))

struct Node {
    Node *next;
    char payload[32 - sizeof(Node *)];
};

void *volatile kept;
char *volatile inside;
void *volatile last;

// 32 bytes are lost directly, and 128 through them.
KEPT_APART void chain()
{
    Node *head = nullptr;
    for (int i = 0; i < 5; i++)
        last = head = new Node{head, {}};
}

KEPT_APART void lose()
{
    last = malloc(2000);
}

// Never more than 40 bytes at a time.
KEPT_APART void churn(int times)
{
    for (int i = 0; i < times; i++) {
        last = malloc(40);
        free(last);
        DHAT_AD_HOC_EVENT(3);
    }
}

KEPT_APART void copy(size_t size)
{
    static char room[1000];
    void *(*volatile routine)(void *, const void *, size_t) = memcpy;
    routine(room, kept, size);
}

// Wipes stale pointers off the stack.
KEPT_APART void scrub()
{
    volatile char room[4000];
    for (volatile char &byte : room)
        byte = 0;
    last = nullptr;
}

static void do_more(const char *what)
{
    if (!strcmp(what, "more")) {
        lose();
        churn(900);
    } else if (!strcmp(what, "error")) {
        churn(1);
        printf("at 0x1: no line end");
        free(last);
    } else if (!strcmp(what, "check")) {
        VALGRIND_DO_LEAK_CHECK;
        VALGRIND_DO_ADDED_LEAK_CHECK;
    } else if (!strcmp(what, "crash")) {
        abort();
    } else if (!strcmp(what, "fork")) {
        if (fork() == 0)
            exit(0);
        wait(nullptr);
    } else if (!strcmp(what, "spawn")) {
        if (fork() == 0)
            execl("./leaks", "./leaks", nullptr);
        wait(nullptr);
    } else if (!strcmp(what, "exec")) {
        execl("./leaks", "./leaks", nullptr);
    }
}

int main(int count, char **arguments)
{
    setvbuf(stdout, nullptr, _IONBF, 0);
    kept = calloc(100, 10);
    inside = (char *)malloc(64) + 20;
    chain();
    lose();
    churn(100);
    copy(700);
    scrub();
    do_more(count > 1 ? arguments[1] : "");
    scrub();
    return 0;
}
